#!/usr/bin/env node
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { parseEnv } from "node:util";
import { Command } from "commander";
import { agents } from "./usage/agents.ts";
import { calling } from "./usage/calling.ts";
import { knowledge } from "./usage/knowledge.ts";
import { learning } from "./usage/learning.ts";
import { records } from "./usage/records.ts";
import { reviewing } from "./usage/reviewing.ts";
import { simulating } from "./usage/simulating.ts";
import { speech } from "./usage/speech.ts";
import { tuning } from "./usage/tuning.ts";

const program = new Command("sealine")
  .description("Real-time voice agents for the phone.")
  .version(createRequire(import.meta.url)("#package").version)
  .showHelpAfterError("Add --help for usage.");

// Each command's code loads only when it runs, which keeps --help quick. One that serves no call imports the
// runtime's files one by one, since all of it takes half a second.
for (const describe of [agents, simulating, tuning, calling, records, learning, knowledge, reviewing, speech])
  describe(program);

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
