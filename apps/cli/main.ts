#!/usr/bin/env node
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { parseEnv } from "node:util";
import { Command, InvalidArgumentError, Option } from "commander";

function wholeNumber(max: number): (written: string) => number {
  return (written) => {
    if (/^\d+$/.test(written) && Number(written) <= max) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
  };
}

const json = () => new Option("--json", "print JSON, one object a line");
const data = () => new Option("--data <dir>", "the folder of the call log").default(".sealine");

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

program
  .command("serve <agent...>")
  .description("answer calls from Twilio")
  .option("--port <n>", "the public port", wholeNumber(65_535), 8080)
  .option("--host <address>", "the address to listen on", "0.0.0.0")
  .addOption(data())
  .action(async (agents, options) => (await import("./commands/serve.ts")).run(agents, options));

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
