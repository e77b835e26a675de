import { type Command, InvalidArgumentError } from "commander";
import type { OtherModel } from "#runtime";
import { data, json, wholeNumber } from "./options.ts";

function count(max: number): (written: string) => number {
  return (written) => {
    if (/^\d+$/.test(written) && Number(written) >= 1 && Number(written) <= max) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

function addModel(written: string, earlier: OtherModel[] = []): OtherModel[] {
  const [name, url, keyEnv, ...rest] = written.split(",").map((part) => part.trim() || undefined);
  if (name && !/^https?:/.test(name) && rest.length === 0) return [...earlier, { name, url, keyEnv }];
  throw new InvalidArgumentError("Give NAME, or NAME,URL, or NAME,URL,VARIABLE where the variable holds the key.");
}

export function tuning(program: Command): void {
  program
    .command("tune <agent> <recording-or-call-id...>")
    .description("show where the delay before each answer goes, and find better settings")
    .option("--apply", "write the chosen settings into agent.md")
    .option("--html <file>", "write the report as one HTML file too")
    .option("--model <name[,url[,key-variable]]>", "another model to compare; give it once for each", addModel)
    .option("--turns <n>", "how many turns to time in real time, with each model (default: 40)", count(500))
    .option("--at-once <n>", "how many calls go on at once while they are timed (default: 2)", count(100))
    .option("--latency <ms>", "the round trip of the simulated line", wholeNumber(2000))
    .option("--cut-in-price <ms>", "how much delay one cut-in is as bad as (default: 8000)", wholeNumber(600_000))
    .option("--no-sweep", "only time the calls")
    .option("--dry-run", "only say how long it would take, and what it would spend")
    .option("--channel <n>", "the caller's channel in a recording, from 0", wholeNumber(63))
    .addOption(data())
    .addOption(json())
    .action(async (agent, sources, options) => (await import("../commands/tune.ts")).run(agent, sources, options));
}
