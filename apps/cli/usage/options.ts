import { type Command, InvalidArgumentError, Option } from "commander";

export function wholeNumber(max: number): (written: string) => number {
  return (written) => {
    if (/^\d+$/.test(written) && Number(written) <= max) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number from 0 to ${max}.`);
  };
}

export const json = () => new Option("--json", "print JSON, one object a line");
export const data = () => new Option("--data <dir>", "the folder of the database").default(".sealine");

export const facts = () =>
  new Option("--facts <file>", "what the agent may share, its secrets and its limits, as YAML or JSON");
export const from = () => new Option("--from <number>", "the number to call from; by default, the agent's own");
export const simulate = () => new Option("--simulate", "call the agent's simulated companies, with no account");

/** With no server running, a command that dials takes the carrier's requests itself. */
export function listening(command: Command): Command {
  return command
    .option("--port <n>", "the public port", wholeNumber(65_535), 8080)
    .option("--host <address>", "the address to listen on", "0.0.0.0")
    .addOption(data());
}
