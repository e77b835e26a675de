import { type Command, Option } from "commander";
import { data, json, wholeNumber } from "./options.ts";

const junit = () => new Option("--junit <file>", "write the results as JUnit XML");

export function simulating(program: Command): void {
  program
    .command("simulate <agent> [scenario...]")
    .description("run scenarios against a simulated caller; exits with 1 when one fails")
    .option("--realtime", "run in real time, and measure delays")
    .option("--out <path>", "save the call as a stereo WAV file, or several calls in a folder")
    .option("--data <dir>", "store the calls in this folder")
    .option("--attempts <n>", "try a failed scenario again, telling the model what went wrong", wholeNumber(100), 1)
    .option("--rollouts <file>", "write each attempt with its reward, as JSON Lines")
    .addOption(junit())
    .addOption(json())
    .action(async (agent, scenarios, options) =>
      (await import("../commands/simulate.ts")).run(agent, scenarios, options),
    );

  program
    .command("replay <agent> <recording-or-call-id...>")
    .description("run recorded calls against this version of the agent, and show what changed")
    .addOption(
      new Option("--pace <how>", "wait for the agent before each turn, or keep the original times").choices([
        "turns",
        "original",
      ]),
    )
    .option("--live", "for a stored call: ask the model and read-only tools, instead of answering from the log")
    .option("--listen", "for a stored call: hear its recording afresh, instead of taking the words from the log")
    .option("--realtime", "run in real time, and measure delays")
    .option("--channel <n>", "the far side's channel in a recording, from 0", wholeNumber(63))
    .addOption(
      new Option(
        "--far-side <voice>",
        "in a mono recording with both voices, whether the far side's comes first or second",
      ).choices(["first", "second"]),
    )
    .option("--no-yes", "do not answer a read-back with a yes that the recording does not have")
    .option("--verbose", "show every call's words, as is done for a single one")
    .option("--check", "exit with 1 when a stored call has changed or an errand fails")
    .addOption(junit())
    .option("--out <path>", "save the replay as a stereo WAV file, or several in a folder")
    .addOption(data())
    .addOption(json())
    .action(async (agent, sources, options) => (await import("../commands/replay.ts")).run(agent, sources, options));
}
