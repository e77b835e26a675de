import type { Command } from "commander";
import { json } from "./options.ts";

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
}
