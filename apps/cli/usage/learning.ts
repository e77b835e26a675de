import type { Command } from "commander";

export function learning(_program: Command): void {}
