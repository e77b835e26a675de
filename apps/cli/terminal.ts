import { styleText } from "node:util";

export interface Reporting {
  json?: boolean;
}

const hasColour = process.stdout.isTTY && process.stdout.hasColors();

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return hasColour ? styleText(style, text) : text;
}

/** Words from a call or a model, made unable to move the cursor or change colours. */
export function harmless(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

/** An argument, fit to be pasted into a shell. */
export function quoted(argument: string): string {
  return /^[\w./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** As in 01:07.3. */
export function timeOf(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${String(Math.floor(tenths / 600)).padStart(2, "0")}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

const BAR_WIDTH = 24;

export interface ProgressBar {
  (label: string, done: number): void;
  /** Takes the bar off a terminal, so that something else can be printed. The next step brings it back. */
  clear(): void;
}

/** Shows progress on standard error: a bar on a terminal, and a line for each quarter elsewhere. */
export function progressBar(): ProgressBar {
  const { isTTY } = process.stderr;
  let shown = -1;
  const show = (label: string, done: number) => {
    const step = Math.floor(done * (isTTY ? 100 : 4));
    if (step === shown) return;
    shown = step;
    const bar = "█".repeat(Math.round(done * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    const line = `${bar} ${String(Math.floor(done * 100)).padStart(3)}% ${label}`;
    process.stderr.write(isTTY ? `\r\x1b[K${done < 1 ? line : ""}` : `${line}\n`);
  };
  const clear = () => {
    if (!isTTY) return;
    shown = -1;
    process.stderr.write("\r\x1b[K");
  };
  return Object.assign(show, { clear });
}
