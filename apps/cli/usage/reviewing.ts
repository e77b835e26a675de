import type { Command } from "commander";

export function reviewing(_program: Command): void {}
