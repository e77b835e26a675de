import { type Command, Option } from "commander";
import { data, json } from "./options.ts";

const simulated = () => new Option("--simulate", "the cards that simulated calls have made, which are kept apart");

export function learning(program: Command): void {
  program
    .command("learn [agent]")
    .description("distil calls into cards, take in your corrections, and list the cards")
    .addOption(simulated())
    .addOption(data())
    .addOption(json())
    .action(async (agent, options) => (await import("../commands/learn.ts")).run(agent ?? ".", options));

  program
    .command("approve <agent> [id...]")
    .description("list the learned links, numbers and sensitive requests that wait for you, or approve some")
    .option("--reject", "strike them out instead")
    .addOption(simulated())
    .addOption(data())
    .addOption(json())
    .action(async (agent, ids, options) => (await import("../commands/learn.ts")).approve(agent, ids, options));
}
