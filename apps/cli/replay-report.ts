import { diffArrays } from "diff";
import { percentile } from "#core";
import { plainWords } from "#language";
import type { Line, ReplayResult, Row } from "#runtime";
import { harmless, paint, timeOf } from "./terminal.ts";

type Paint = typeof paint;

const SIGNS = { " ": "gray", "-": "red", "+": "green" } as const;

/** The words of one line that the other lacks stand out. */
function contrasted(line: Line, other: Line | undefined, paint: Paint): string {
  const [own = [], others = []] = [line, other].map((each) => harmless(each?.text ?? "").split(/(?<=[ ,])/));
  if (!other) return own.join("");
  return diffArrays(others, own, { comparator: (a, b) => plainWords(a) === plainWords(b) })
    .filter(({ removed }) => !removed)
    .map(({ added, count }) => {
      const words = own.splice(0, count).join("");
      return added ? paint("underline", words) : words;
    })
    .join("");
}

function rowLines({ was, now, same }: Row, paint: Paint): string[] {
  const written = (sign: keyof typeof SIGNS, line: Line | undefined, other?: Line) => {
    if (!line) return [];
    const marks = `${line.cut ? " [cut off]" : ""}${line.supplied ? " [not in the recording]" : ""}`;
    const text = `${sign} ${timeOf(line.atMs)}  ${line.who.padEnd(6)}  ${contrasted(line, other, paint)}${marks}`;
    return [paint(SIGNS[sign], text)];
  };
  return same ? written(" ", now) : [...written("-", was, now), ...written("+", now, was)];
}

function medianOf(delaysMs: readonly number[] | undefined): string | undefined {
  const medianMs = percentile(delaysMs ?? [], 0.5);
  return medianMs === undefined ? undefined : `${Math.round(medianMs)} ms`;
}

function figureLines({ original, replay }: ReplayResult): string[] {
  const figures = (of: ReplayResult["original"]) => ({
    outcome: of.outcome && [of.outcome, of.status].filter(Boolean).join(", "),
    "tool calls": of.toolCalls?.length,
    "cut-ins": of.cutIns,
    "median delay": medianOf(of.delaysMs),
  });
  const was = new Map(Object.entries(figures(original)));
  return Object.entries(figures(replay)).flatMap(([name, now]) => {
    const before = was.get(name) ?? now;
    return now === undefined ? [] : `  ${name.padEnd(12)}  ${before === now ? now : `${before} → ${now}`}`;
  });
}

/** The two calls as a diff, and their figures. */
export function comparisonOf(result: ReplayResult, coloured = true): string[] {
  const rows = result.rows ?? result.replay.lines.map((now) => ({ now, same: true }));
  const lines = rows.flatMap((row) => rowLines(row, coloured ? paint : (_, text) => text));
  return [...lines, "", ...figureLines(result)];
}

/** What came of one replay, and why. */
export function verdictOf({ source, task, changes, failures, suppliedYeses }: ReplayResult): string[] {
  const help = suppliedYeses > 0 ? ", with a yes that the recording does not have" : "";
  const unchecked = task?.unchecked.length ? ` (no argument for: ${task.unchecked.join(", ")})` : "";
  const passed = task ? `${task.errand}${help}${unchecked}` : changes ? "no change" : `replayed${help}`;
  if (failures.length === 0) return [`${paint("green", "✓")} ${harmless(`${source}: ${passed}`)}`];
  return [`${paint("red", "✗")} ${harmless(source)}`, ...failures.map((each) => paint("red", `    ${harmless(each)}`))];
}

/** The figures of a whole run. */
export class Totals {
  readonly counts = {
    calls: 0,
    errors: 0,
    storedCalls: 0,
    changed: 0,
    errands: 0,
    completed: 0,
    completedWithSuppliedYes: 0,
    cutIns: 0,
    audioMs: 0,
  };
  readonly #delaysMs: number[] = [];
  readonly #beganMs = performance.now();

  add({ task, changes, failures, suppliedYeses, replay, durationMs }: ReplayResult): void {
    const { counts } = this;
    const isCompleted = task?.problems.length === 0;
    counts.calls++;
    counts.storedCalls += Number(changes !== undefined);
    counts.changed += Number(changes !== undefined && failures.length > 0);
    counts.errands += Number(task !== undefined);
    counts.completed += Number(isCompleted);
    counts.completedWithSuppliedYes += Number(isCompleted && suppliedYeses > 0);
    counts.cutIns += replay.cutIns ?? 0;
    counts.audioMs += durationMs;
    this.#delaysMs.push(...(replay.delaysMs ?? []));
  }

  toJSON() {
    const { completed, errands } = this.counts;
    return {
      ...this.counts,
      completedShare: errands > 0 ? completed / errands : undefined,
      medianDelayMs: percentile(this.#delaysMs, 0.5),
      tookMs: Math.round(performance.now() - this.#beganMs),
    };
  }

  lines(): string[] {
    const { calls, errors, storedCalls, changed, errands, completed, cutIns, audioMs, tookMs, ...rest } = this.toJSON();
    const { completedShare = 0, completedWithSuppliedYes: helped, medianDelayMs } = rest;
    const seconds = (ms: number) => `${Math.round(ms / 1000)} s`;
    const speed = `${seconds(audioMs)} of calls in ${seconds(tookMs)}, ${(audioMs / tookMs).toFixed(1)} times real time`;
    const delay = medianDelayMs === undefined ? "" : ` Median delay: ${Math.round(medianDelayMs)} ms.`;
    return [
      errands > 0 &&
        `${completed} of ${errands} errands (${Math.round(100 * completedShare)}%) were completed with the right details${helped > 0 ? `; ${helped} of those needed a yes that the recording does not have` : ""}.`,
      storedCalls > 1 && `${changed} of ${storedCalls} stored calls have changed.`,
      errors > 0 && `${errors} of ${calls + errors} could not be replayed.`,
      calls > 1 && `Replayed ${calls} calls: ${speed}. Cut-ins: ${cutIns}.${delay}`,
    ].filter((line) => line !== false);
  }
}
