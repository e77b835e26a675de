import { type Command, InvalidArgumentError, Option } from "commander";
import { data, json, wholeNumber } from "./options.ts";

const UNIT_MS = { h: 3_600_000, d: 86_400_000 };

function moment(written: string): string {
  const [, count, unit] = /^(\d{1,5})([hd])$/.exec(written) ?? [];
  if (unit === "h" || unit === "d") return new Date(Date.now() - Number(count) * UNIT_MS[unit]).toISOString();
  const day = /^\d{4}-\d\d-\d\d/.exec(written)?.[0];
  // JavaScript reads a bare date as UTC and one with a time as local, and February 30th as a day in March.
  const date = new Date(written === day ? `${day}T00:00` : written);
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day)) return date.toISOString();
  throw new InvalidArgumentError(
    "It must be a date such as 2027-03-01, a time such as 2027-03-01T09:00, or an age such as 7d or 12h.",
  );
}

function choosingCalls(command: Command): Command {
  return command
    .option("--since <when>", "only calls from this date, time or age on, as in 2027-03-01 or 7d", moment)
    .option("--until <when>", "only calls before it", moment)
    .option("--limit <n>", "only so many of the latest calls", wholeNumber(1_000_000_000))
    .option("--call <id...>", "only these calls")
    .addOption(data());
}

export function reviewing(program: Command): void {
  choosingCalls(program.command("diagnose <agent>"))
    .description("find what goes wrong in stored calls, and write a work item and a scenario for each cause")
    .option("--out <dir>", "where to write them; by default, diagnoses/ in the agent's folder")
    .option("--top <n>", "how many causes to report, the most frequent first", wholeNumber(1000), 20)
    .addOption(json())
    .action(async (agent, options) => (await import("../commands/diagnose.ts")).run(agent, options));

  choosingCalls(program.command("export [agent]"))
    .description("write stored calls as redacted training data for a language model, in JSON Lines")
    .addOption(
      new Option("--format <kind>", "examples to imitate, or whole calls with rewards")
        .choices(["chat", "rollouts"])
        .default("chat"),
    )
    .option("--all", "take chat examples from calls that went badly too")
    .option("--out <file>", "the file to write; by default, standard output")
    .addOption(json())
    .action(async (agent, options) => (await import("../commands/export.ts")).run(agent, options));
}
