import type { Command } from "commander";

export function tuning(_program: Command): void {}
