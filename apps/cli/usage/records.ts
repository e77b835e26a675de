import { type Command, InvalidArgumentError, Option } from "commander";
import { data, json, wholeNumber } from "./options.ts";

const dryRun = () => new Option("--dry-run", "count what would go, and delete nothing");

/** A date alone is midnight on this machine's clock, as a time with no zone is. */
function moment(written: string): string {
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(written) ? `${written}T00:00` : written);
  if (/^\d{4}-\d\d-\d\d/.test(written) && !Number.isNaN(date.getTime())) return date.toISOString();
  throw new InvalidArgumentError("Write it as 2027-03-01 or 2027-03-01T09:00.");
}

function days(written: string): number {
  if (Number(written) >= 1 && Number.isFinite(Number(written))) return Number(written);
  throw new InvalidArgumentError("It must be a number of days from 1.");
}

export function records(program: Command): void {
  program
    .command("calls [id]")
    .description("list or search the stored calls, or show one")
    .option("--search <words>", 'words and "phrases" that were said')
    .option("--number <digits>", "any part of either side's number")
    .option("--agent <name>", "only this agent's")
    .option("--outcome <outcome>", "only those that ended so, such as failed")
    .option("--since <time>", "from this date or time on", moment)
    .option("--until <time>", "before this date or time", moment)
    .option("--live", "only those that are going on")
    .option("--limit <n>", "how many to list", wholeNumber(1_000_000), 20)
    .option("--audio <file>", "with an id, write the call's recording as a WAV file")
    .addOption(data())
    .addOption(json())
    .action(async (id, options) => (await import("../commands/calls.ts")).run(id, options));

  program
    .command("messages")
    .description("list the latest messages that callers left")
    .option("--limit <n>", "how many to list", wholeNumber(1_000_000), 20)
    .addOption(data())
    .addOption(json())
    .action(async (options) => (await import("../commands/messages.ts")).run(options));

  program
    .command("forget <number-or-call...>")
    .description("delete one person's calls, recordings and tasks, or one call's")
    .option("--country <code>", "the country of a number without a +")
    .addOption(dryRun())
    .addOption(data())
    .addOption(json())
    .action(async (parts, options) => (await import("../commands/erase.ts")).forget(parts.join(" "), options));

  program
    .command("prune")
    .description("delete old recordings, or old calls and tasks")
    .option("--audio-days <n>", "how long recordings are kept; by default, SEALINE_KEEP_AUDIO_DAYS", days)
    .option("--call-days <n>", "how long calls and tasks are kept; by default, SEALINE_KEEP_CALLS_DAYS", days)
    .addOption(dryRun())
    .addOption(data())
    .addOption(json())
    .action(async (options) => (await import("../commands/erase.ts")).prune(options));
}
