import type { Command } from "commander";

export function knowledge(_program: Command): void {}
