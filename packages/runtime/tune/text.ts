import { STAGE_NAMES, type Stage } from "#core";
import { describeChange } from "./apply.ts";
import type { TunePlan } from "./plan.ts";
import type { Sweep } from "./sweep.ts";
import type { Timing, TunedTurn } from "./timing.ts";
import type { TuneReport } from "./tune.ts";
import * as words from "./wording.ts";

const { counted, number } = words;

/** Each stage has a glyph of its own, so that the bars can be read without colour. */
const LOOKS = {
  turnWait: ["░", "gray"],
  recognition: ["▒", "blue"],
  firstToken: ["█", "yellow"],
  thought: ["▚", "magenta"],
  tools: ["▓", "cyan"],
  firstClause: ["▄", "red"],
  synthesis: ["▀", "green"],
  filler: ["~", "magenta"],
  carrier: ["=", "white"],
} as const satisfies Record<Stage, [string, string]>;
const BAR_WIDTH = 40;
const SAID_WIDTH = 28;
const PLOT = { width: 56, height: 10 };
const MAX_TURNS_SHOWN = 40;

export interface Terminal {
  paint(style: (typeof LOOKS)[Stage][1] | "bold", text: string): string;
  /** Makes words from a call or an endpoint safe to print. */
  harmless(text: string): string;
}

function barOf(stage: Stage, width: number, terminal: Terminal): string {
  const [glyph, colour] = LOOKS[stage];
  return width > 0 ? terminal.paint(colour, glyph.repeat(width)) : "";
}

/** The first column is set to the left, and the others to the right. */
function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => row.map((cell, at) => cell[at === 0 ? "padEnd" : "padStart"](widthOf(at))).join("  "));
}

function turnLine({ said, delayMs, speechEndMs, path }: TunedTurn, scaleMs: number, terminal: Terminal): string {
  const column = (atMs: number) => Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * (atMs - speechEndMs)) / scaleMs));
  const bar = path.map(({ stage, fromMs, toMs }) => barOf(stage, column(toMs) - column(fromMs), terminal)).join("");
  const text = terminal.harmless(said);
  // The wait depends on how the turn ends.
  const end = text.length > SAID_WIDTH ? `…${text.slice(1 - SAID_WIDTH)}` : text.padEnd(SAID_WIDTH);
  return `${end} ${number(delayMs).padStart(6)} ms ${bar}${delayMs > scaleMs ? "…" : ""}`;
}

function timingLines(timing: Timing, title: string, withTurns: boolean, terminal: Terminal): string[] {
  const { turns, delay, firstSound, blame } = timing;
  const head = [terminal.paint("bold", terminal.harmless(title)), terminal.harmless(words.countsText(timing)), ""];
  if (!blame) return head;
  const scaleMs = words.scaleOf(timing);
  const shown = withTurns ? turns.slice(0, MAX_TURNS_SHOWN) : [];
  const stages = words.stagesOf(timing);
  const totals = Object.entries({ "to the first word": delay, "to any sound": firstSound });
  const rows = table([
    ["ms", "median", "95%", "mean", "takes"],
    ...stages.map((stage) => {
      const { medianMs, p95Ms, meanMs, tookMs } = timing.stages[stage];
      return [STAGE_NAMES[stage], ...[medianMs, p95Ms, meanMs, tookMs].map(number)];
    }),
    ...totals.map(([name, { medianMs, p95Ms, meanMs }]) => [name, ...[medianMs, p95Ms, meanMs].map(number)]),
  ]).map((row, index) => {
    const stage = stages[index - 1];
    if (!stage) return `  ${row}`;
    const width = Math.round((0.75 * BAR_WIDTH * timing.stages[stage].meanMs) / Math.max(1, delay.meanMs));
    return `${barOf(stage, 1, terminal)} ${row}  ${barOf(stage, width, terminal)}`.trimEnd();
  });
  return [
    ...head,
    ...shown.map((turn) => turnLine(turn, scaleMs, terminal)),
    ...(withTurns && turns.length > shown.length
      ? [`--html and --json show the other ${turns.length - shown.length}.`]
      : []),
    ...(withTurns ? [""] : []),
    ...rows,
    terminal.paint(
      "gray",
      `"Takes" is a stage's usual time, with what other stages hid. ${words.checkText(timing) ?? ""}`.trim(),
    ),
    "",
    terminal.paint("bold", words.blameText(blame, timing)),
    blame.advice,
    "",
  ];
}

function plotLines(sweep: Sweep, terminal: Terminal): string[] {
  const delays = sweep.points.map(({ delayMs }) => delayMs);
  const [lowMs, highMs] = [Math.min(...delays), Math.max(...delays)];
  const mostCutIns = Math.max(1, ...sweep.points.map(({ cutIns }) => cutIns));
  const grid = Array.from({ length: PLOT.height }, () => Array<string>(PLOT.width).fill(" "));
  const marks = [
    { points: sweep.points, mark: terminal.paint("gray", "·") },
    { points: sweep.front, mark: "o" },
    { points: [sweep.chosen], mark: terminal.paint("green", "C") },
    { points: [sweep.present], mark: terminal.paint("cyan", "P") },
  ];
  for (const { points, mark } of marks)
    for (const { delayMs, cutIns } of points) {
      const row = grid[Math.round(((highMs - delayMs) / Math.max(1, highMs - lowMs)) * (PLOT.height - 1))];
      if (row) row[Math.round((cutIns / mostCutIns) * (PLOT.width - 1))] = mark;
    }
  const labelOf = (row: number) => (row === 0 || row === PLOT.height - 1 ? `${number(row ? lowMs : highMs)} ms` : "");
  return [
    ...grid.map((cells, row) => `${labelOf(row).padStart(9)} │${cells.join("")}`.trimEnd()),
    `${"└".padStart(11)}${"─".repeat(PLOT.width)}`,
    `${"0".padStart(12)}${counted(mostCutIns, "cut-in").padStart(PLOT.width - 1)}`,
  ];
}

function sweepLines(sweep: NonNullable<TuneReport["sweep"]>, terminal: Terminal): string[] {
  const rows = words
    .rowsOf(sweep)
    .map(({ point: { delayMs, cutIns, settings }, role }) => [
      role ? `${role.charAt(0).toUpperCase()} ${role}` : "o",
      ...[number(delayMs), cutIns, ...Object.values(settings)].map(String),
    ]);
  return [
    ...[terminal.paint("bold", "Delay against cut-ins"), words.sweepText(sweep), "", ...plotLines(sweep, terminal), ""],
    ...table([["", "delay", "cut-ins", ...Object.keys(sweep.present.settings)], ...rows]),
    ...["", terminal.paint("bold", sweep.reason), ""],
  ];
}

/** The report for a terminal. Turns are drawn only for the first of its timings. */
export function tuneReportText(report: TuneReport, terminal: Terminal): string {
  const { timings, endpoint, sweep, changes, notes } = report;
  const models = timings.map((timing) => [terminal.harmless(timing.label), ...words.modelFigures(timing)]);
  const columns = ["ms", ...words.MODEL_COLUMNS.map((name) => name.toLowerCase())];
  return [
    ...words.timingsOf(report).flatMap(({ timing, title }, index) => timingLines(timing, title, index === 0, terminal)),
    ...(endpoint
      ? [...table([columns, ...models]), "", terminal.paint("bold", terminal.harmless(endpoint.reason)), ""]
      : []),
    ...(sweep ? sweepLines(sweep, terminal) : []),
    ...notes.map((note) => terminal.paint("gray", terminal.harmless(note))),
    ...(changes.length > 0
      ? ["Changes to agent.md:", ...changes.map((each) => `  ${terminal.harmless(describeChange(each))}`)]
      : []),
  ]
    .join("\n")
    .trimEnd();
}

export function tunePlanText(plan: TunePlan, terminal: Terminal): string {
  const { recordings, timedTurns, sweptTurns, minutes, models, hostedRecognizerMinutes, hostedVoiceMinutes } = plan;
  if (recordings === 0) return "Nothing is played, so nothing is spent.";
  const sweep = sweptTurns > 0 ? ` The sweep then goes quickly through ${counted(sweptTurns, "turn")}.` : "";
  const spending = [
    ...models.map(({ label, requests, inputTokens, outputTokens, cost }) => {
      const price = cost === undefined ? "" : `, costing ${cost.toPrecision(2)} at its prices`;
      return `${terminal.harmless(label)}: ${counted(requests, "request")}, ${number(inputTokens)} tokens in and ${number(outputTokens)} out${price}`;
    }),
    ...(hostedRecognizerMinutes ? [`the hosted recogniser: ${counted(hostedRecognizerMinutes, "minute")}`] : []),
    ...(hostedVoiceMinutes ? [`the hosted voice: its part of ${counted(hostedVoiceMinutes, "minute")}`] : []),
  ];
  return [
    `Timing ${counted(timedTurns, "turn")} takes about ${counted(minutes, "minute")}, on a machine that should be otherwise idle.${sweep}`,
    spending.length > 0 ? "Expect to use about this much:" : "It uses no language model or hosted speech.",
    ...spending.map((line) => `  ${line}`),
  ].join("\n");
}
