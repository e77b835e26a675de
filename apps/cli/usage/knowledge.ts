import type { Command } from "commander";
import { json, wholeNumber } from "./options.ts";

export function knowledge(program: Command): void {
  program
    .command("search <agent> <query...>")
    .description("show what a call would find in the agent's knowledge")
    .option("--count <n>", "how many passages to show", wholeNumber(100), 5)
    .option("--calling <number>", "search as an errand to this number would, with its cards")
    .addOption(json())
    .action(async (agent, words, options) => (await import("../commands/search.ts")).run(agent, words, options));
}
