#!/usr/bin/env node
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { parseEnv } from "node:util";
import { Argument, Command, InvalidArgumentError, Option } from "commander";

function wholeNumber(max: number): (written: string) => number {
  return (written) => {
    if (/^\d+$/.test(written) && Number(written) <= max) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
  };
}

const json = () => new Option("--json", "print JSON, one object a line");
const data = () => new Option("--data <dir>", "the folder of the database").default(".sealine");

const facts = () =>
  new Option("--facts <file>", "what the agent may share, its secrets and its limits, as YAML or JSON");
const from = () => new Option("--from <number>", "the number to call from; by default, the agent's own");
const simulate = () => new Option("--simulate", "call the agent's simulated companies, with no account");

/** With no server running, a command that dials takes the carrier's requests itself. */
function listening(command: Command): Command {
  return command
    .option("--port <n>", "the public port", wholeNumber(65_535), 8080)
    .option("--host <address>", "the address to listen on", "0.0.0.0")
    .addOption(data());
}

const program = new Command("sealine")
  .description("Real-time voice agents for the phone.")
  .version(createRequire(import.meta.url)("#package").version)
  .showHelpAfterError("Add --help for usage.");

// Each command's code loads only when it runs, which keeps --help quick.
program
  .command("init <dir>")
  .description("write a starter agent, with a scenario")
  .action(async (dir) => (await import("./commands/init.ts")).run(dir));

program
  .command("simulate <agent> [scenario...]")
  .description("run scenarios against a simulated caller; exits with 1 when one fails")
  .option("--realtime", "run in real time, and measure delays")
  .option("--out <path>", "save the call as a stereo WAV file, or several calls in a folder")
  .option("--data <dir>", "store the calls' logs in this folder")
  .addOption(json())
  .action(async (agent, scenarios, options) => (await import("./commands/simulate.ts")).run(agent, scenarios, options));

program
  .command("chat <agent>")
  .description("talk to an agent by typing")
  .addOption(json())
  .action(async (agent, options) => (await import("./commands/chat.ts")).run(agent, options));

listening(program.command("serve <agent...>"))
  .description("answer and place calls, and serve the API")
  .option("--api-port <n>", "the private port (default: 7325, or a free one)", wholeNumber(65_535))
  .option("--api-host <address>", "the address that the API listens on", "127.0.0.1")
  .action(async (agents, options) => (await import("./commands/serve.ts")).run(agents, options));

listening(program.command("call <agent> <number>"))
  .description("run one errand, and follow it live")
  .requiredOption("--task <text>", "what the call is to achieve")
  .addOption(facts())
  .addOption(from())
  .addOption(simulate())
  .option("--realtime", "simulate in real time")
  .addOption(json())
  .addHelpText(
    "after",
    "\nExits with 0 when the errand is done, 2 when it is not, 3 when it needs a fact, and 1 on an error.",
  )
  .action(async (agent, number, options) => (await import("./commands/call.ts")).run(agent, number, options));

listening(program.command("resume <agent> <task>"))
  .description("call again for a task that needed a fact, or was cut short")
  .addOption(facts())
  .addOption(simulate())
  .option("--realtime", "simulate in real time")
  .addOption(json())
  .action(async (agent, id, options) => (await import("./commands/call.ts")).resume(agent, id, options));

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
  .action(async (agent, list, options) => (await import("./commands/campaign.ts")).run(agent, list, options));

program
  .command("tasks [id]")
  .description("list the latest errands, or show one")
  .option("--limit <n>", "how many to list", wholeNumber(1000), 20)
  .option("--cancel", "stop this task, and end its live call")
  .addOption(data())
  .addOption(json())
  .action(async (id, options) => (await import("./commands/tasks.ts")).run(id, options));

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
    (await import("./commands/do-not-call.ts")).run(action, numbers, options),
  );

listening(program.command("mcp <agent>"))
  .description("let other agents place calls, as an MCP server on standard input and output")
  .addOption(simulate())
  .action(async (agent, options) => (await import("./commands/mcp.ts")).run(agent, options));

program
  .command("calls [id]")
  .description("list the latest stored calls, or show one")
  .option("--limit <n>", "how many to list", wholeNumber(1_000_000), 20)
  .addOption(data())
  .addOption(json())
  .action(async (id, options) => (await import("./commands/calls.ts")).run(id, options));

program
  .command("messages")
  .description("list the latest messages that callers left")
  .option("--limit <n>", "how many to list", wholeNumber(1_000_000), 20)
  .addOption(data())
  .addOption(json())
  .action(async (options) => (await import("./commands/messages.ts")).run(options));

program
  .command("hear <audio...>")
  .description("run perception alone on recordings")
  .option("--channel <n>", "the channel to hear, from 0", wholeNumber(255), 0)
  .option("--expect <kind>", "the kind of answer to expect, such as digits, spelling or yes_no", "open")
  .option("--vocabulary <a,b>", "names and terms to listen for", (terms, earlier: string[] = []) => [
    ...earlier,
    ...terms.split(","),
  ])
  .addOption(json())
  .action(async (files, options) => (await import("./commands/hear.ts")).run(files, options));

program
  .command("say <text>")
  .description("run the voice alone")
  .requiredOption("--out <file>", "the WAV file to write")
  .option("--voice <name>", "the voice to use")
  .addOption(json())
  .action(async (text, options) => (await import("./commands/say.ts")).run(text, options));

program
  .command("doctor [agent...]")
  .description("check the set-up; exits with 1 on a problem")
  .addOption(data())
  .addOption(json())
  .action(async (agents, options) => (await import("./commands/doctor.ts")).run(agents, options));

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => process.exit());

try {
  if (existsSync(".env")) {
    const variables = parseEnv(new TextDecoder().decode(await readFile(".env")));
    for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  }
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Error && !process.env.SEALINE_DEBUG ? error.message : error);
  process.exitCode = 1;
}
// An agent's tools may hold a connection or a timer open.
process.stdout.write("", () => process.exit());
