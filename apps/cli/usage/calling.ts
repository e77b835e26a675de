import { Argument, type Command } from "commander";
import { data, facts, from, json, listening, simulate, wholeNumber } from "./options.ts";

export function calling(program: Command): void {
  listening(program.command("call <agent> <number>"))
    .description("run one errand, and follow it live")
    .requiredOption("--task <text>", "what the call is to achieve")
    .addOption(facts())
    .addOption(from())
    .option("--anyway", "call even if earlier calls show that a fact is lacking, or that a form is the way")
    .addOption(simulate())
    .option("--realtime", "simulate in real time")
    .addOption(json())
    .addHelpText(
      "after",
      "\nExits with 0 when the errand is done, 2 when it is not, 3 when it needs a fact, and 1 on an error.",
    )
    .action(async (agent, number, options) => (await import("../commands/call.ts")).run(agent, number, options));

  listening(program.command("resume <agent> <task>"))
    .description("call again for a task that needed a fact, or was cut short")
    .addOption(facts())
    .addOption(simulate())
    .option("--realtime", "simulate in real time")
    .addOption(json())
    .action(async (agent, id, options) => (await import("../commands/call.ts")).resume(agent, id, options));

  listening(program.command("campaign <agent> <list>"))
    .description("call everyone on a CSV list; run it again to carry on after Ctrl-C")
    .option("--task <text>", "what each call is to achieve (default: the list's task column, or the agent's dial.task)")
    .addOption(facts())
    .addOption(from())
    .option("--consent <text>", "how everyone agreed to be called, for a list with no consent column")
    .option("--name <name>", "nobody is rung twice under one name (default: the list's file name)")
    .option("--live <n>", "the most calls at a time", wholeNumber(10_000), 10)
    .option("--out <file>", "where to write the results (default: LIST.results.csv)")
    .option("--dry-run", "check the list, and dial nothing")
    .addOption(json())
    .action(async (agent, list, options) => (await import("../commands/campaign.ts")).run(agent, list, options));

  program
    .command("tasks [id]")
    .description("list the latest errands, or show one")
    .option("--limit <n>", "how many to list", wholeNumber(1000), 20)
    .option("--cancel", "stop this task, and end its live call")
    .addOption(data())
    .addOption(json())
    .action(async (id, options) => (await import("../commands/tasks.ts")).run(id, options));

  program
    .command("do-not-call")
    .description("see or edit the numbers that are never called")
    .addArgument(new Argument("[action]").choices(["list", "add", "remove"]).default("list"))
    .argument("[number...]")
    .option("--file <csv>", "take the numbers from a list")
    .option("--country <code>", "the country of numbers that have no +, such as US")
    .option("--reason <text>", "why they are added", "Added from the command line.")
    .addOption(data())
    .addOption(json())
    .action(async (action, numbers, options) =>
      (await import("../commands/do-not-call.ts")).run(action, numbers, options),
    );

  listening(program.command("mcp <agent>"))
    .description("let other agents place calls, as an MCP server on standard input and output")
    .addOption(simulate())
    .action(async (agent, options) => (await import("../commands/mcp.ts")).run(agent, options));
}
