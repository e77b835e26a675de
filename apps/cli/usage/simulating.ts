import { type Command, Option } from "commander";
import { json, wholeNumber } from "./options.ts";

export function simulating(program: Command): void {
  program
    .command("simulate <agent> [scenario...]")
    .description("run scenarios against a simulated caller; exits with 1 when one fails")
    .option("--realtime", "run in real time, and measure delays")
    .option("--out <path>", "save the call as a stereo WAV file, or several calls in a folder")
    .option("--data <dir>", "store the calls' logs in this folder")
    .addOption(json())
    .action(async (agent, scenarios, options) =>
      (await import("../commands/simulate.ts")).run(agent, scenarios, options),
    );

  program
    .command("replay <agent> <recording-or-call-id...>")
    .description("run recorded calls against this version of the agent, and show what changed")
    .addOption(
      new Option("--pace <how>", "wait for the agent before each turn, or keep the original times")
        .choices(["turns", "original"])
        .default("turns"),
    )
    .option("--realtime", "run in real time, and measure delays")
    .option("--channel <n>", "the far side's channel in a recording, from 0", wholeNumber(63))
    .option("--no-yes", "do not answer a read-back with a yes that the recording does not have")
    .option("--verbose", "show every call's words, as is done for a single one")
    .addOption(json())
    .action(async (agent, sources, options) => (await import("../commands/replay.ts")).run(agent, sources, options));
}
