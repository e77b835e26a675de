import type { Command } from "commander";
import { data, json, wholeNumber } from "./options.ts";

export function records(program: Command): void {
  program
    .command("calls [id]")
    .description("list the latest stored calls, or show one")
    .option("--limit <n>", "how many to list", wholeNumber(1_000_000), 20)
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
}
