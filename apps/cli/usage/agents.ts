import type { Command } from "commander";
import { data, json, listening, wholeNumber } from "./options.ts";

export function agents(program: Command): void {
  program
    .command("demo")
    .description("serve the example agents and the console on this machine only, and play a simulated call")
    .addOption(data())
    .action(async (options) => (await import("../commands/demo.ts")).run(options));

  program
    .command("init <dir>")
    .description("write a starter agent, with a scenario")
    .action(async (dir) => (await import("../commands/init.ts")).run(dir));

  program
    .command("chat <agent>")
    .description("talk to an agent by typing")
    .addOption(json())
    .action(async (agent, options) => (await import("../commands/chat.ts")).run(agent, options));

  listening(program.command("serve <agent...>"))
    .description("answer and place calls, and serve the API and the console")
    .option("--api-port <n>", "the private port (default: 7325, or a free one)", wholeNumber(65_535))
    .option("--api-host <address>", "the address that the API and the console listen on", "127.0.0.1")
    .action(async (agents, options) => (await import("../commands/serve.ts")).run(agents, options));

  program
    .command("doctor [agent...]")
    .description("check the set-up; exits with 1 on a problem")
    .addOption(data())
    .addOption(json())
    .action(async (agents, options) => (await import("../commands/doctor.ts")).run(agents, options));
}
