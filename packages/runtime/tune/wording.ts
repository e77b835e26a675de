import { STAGE_NAMES, STAGES, type Stage, type StageSpan } from "#core";
import type { Blame } from "./blame.ts";
import type { Sweep, SweepPoint } from "./sweep.ts";
import type { Timing } from "./timing.ts";
import type { TuneReport } from "./tune.ts";

export const number = (value: number) => Math.round(value).toLocaleString("en-US");
export const counted = (count: number, thing: string) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;

const ALWAYS: Stage[] = ["turnWait", "recognition", "synthesis", "carrier"];

/** An agent with no model has no first token, and most have no filler on the path. */
export function stagesOf({ stages }: Timing): Stage[] {
  return STAGES.filter((stage) => ALWAYS.includes(stage) || stages[stage].tookMs > 0);
}

/** The delay that a chart's width stands for, so that one stray turn does not squeeze the rest. */
export function scaleOf({ turns, delay }: Timing): number {
  const longestMs = turns.reduce((most, { delayMs }) => Math.max(most, delayMs), 1);
  return Math.ceil(Math.min(longestMs, 2 * delay.p95Ms + 1) / 500) * 500;
}

export const spanText = ({ stage, fromMs, toMs }: StageSpan) => `${STAGE_NAMES[stage]} ${number(toMs - fromMs)} ms`;

export function countsText({ calls, taken, turns, cutIns, errors }: Timing): string {
  const failures =
    errors.length > 0 ? ` ${counted(errors.length, "request")} failed, the first with: ${errors[0]}` : "";
  return `${counted(calls, "call")}, ${counted(taken, "turn")}: ${turns.length} answered, and ${cutIns} cut in on.${failures}`;
}

export function blameText({ stage, isOver, atMostMs }: Blame, { stages }: Timing): string {
  const { tookMs, allowanceMs } = stages[stage];
  const finding = isOver
    ? `The stage to blame is ${STAGE_NAMES[stage]}: it usually takes ${number(tookMs)} ms, against an allowance of ${allowanceMs}.`
    : `No stage keeps callers waiting beyond its allowance. The largest is ${STAGE_NAMES[stage]}.`;
  return atMostMs
    ? `${finding} Without it, answers would come up to ${number(atMostMs)} ms sooner on average.`
    : finding;
}

export function checkText({ unexplained }: Timing): string | undefined {
  return (
    unexplained &&
    `The far end timed each turn itself. The stages' sum is within ${number(unexplained.medianMs)} ms of its figure in half the turns, and within ${number(unexplained.p95Ms)} ms in 95%.`
  );
}

export function settingsText({ settings }: SweepPoint): string {
  return Object.entries(settings)
    .map(([key, ms]) => `${key} ${ms}`)
    .join(", ");
}

export const isSamePoint = (a: SweepPoint, b: SweepPoint) => a.delayMs === b.delayMs && a.cutIns === b.cutIns;

/** The front and the present settings, quickest first, each with its part in the choice. */
export function rowsOf({ points, front, present, chosen }: Sweep): { point: SweepPoint; role: string }[] {
  return points.flatMap((point) => {
    const role = isSamePoint(point, present) ? "present" : isSamePoint(point, chosen) ? "chosen" : "";
    return role || front.some((each) => isSamePoint(each, point)) ? { point, role } : [];
  });
}

export function sweepText({ tried, turns, cutInPriceMs }: Sweep & { cutInPriceMs: number }): string {
  return `${tried} turn settings on ${counted(turns, "turn")}. Delays are means, forecast from the work that was timed. In the choice, a cut-in counts as ${number(cutInPriceMs)} ms.`;
}

export function timingsOf({ stored, timings, atOnce }: TuneReport): { timing: Timing; title: string }[] {
  const pace = `${counted(atOnce, "call")} at a time`;
  return [
    ...(stored ? [{ timing: stored, title: "Stored calls, as they went" }] : []),
    ...timings.map((timing) => ({ timing, title: `Played with ${timing.label}, ${pace}` })),
  ];
}

export const MODEL_COLUMNS = ["Median", "95%", "Mean", "First token", "Cut-ins", "Failures", "Requests", "Tokens"];

export function modelFigures({ delay, stages, cutIns, errors, usage }: Timing): string[] {
  const times = [delay.medianMs, delay.p95Ms, delay.meanMs, stages.firstToken.tookMs];
  return [...times, cutIns, errors.length, usage.requests, usage.inputTokens + usage.outputTokens].map(number);
}
