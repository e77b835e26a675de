/** What a caller can be kept waiting for, in the usual order, with the name that people are shown. */
export const STAGE_NAMES = {
  turnWait: "turn wait",
  recognition: "recognition",
  firstToken: "first token",
  thought: "thought",
  tools: "tools",
  firstClause: "first clause",
  synthesis: "synthesis",
  filler: "filler",
  carrier: "carrier",
} as const;

export type Stage = keyof typeof STAGE_NAMES;
export const STAGES = Object.keys(STAGE_NAMES) as Stage[];

export function byStage<Value>(valueFor: (stage: Stage) => Value): Record<Stage, Value> {
  return Object.fromEntries(STAGES.map((stage) => [stage, valueFor(stage)])) as Record<Stage, Value>;
}

/** Times count from the start of the call. */
export interface StageSpan {
  stage: Stage;
  fromMs: number;
  toMs: number;
}

/** Spans that follow one another with no gap. */
export class Chain {
  readonly spans: StageSpan[] = [];

  constructor(private endMs: number) {}

  /** Gives the time until `toMs` to the stage, unless the chain reaches that far already. */
  extend(stage: Stage, toMs: number): this {
    if (toMs <= this.endMs) return this;
    const last = this.spans.at(-1);
    if (last?.stage === stage) last.toMs = toMs;
    else this.spans.push({ stage, fromMs: this.endMs, toMs });
    this.endMs = toMs;
    return this;
  }
}

export function totalsOf(spans: readonly StageSpan[]): Record<Stage, number> {
  const totals = byStage(() => 0);
  for (const { stage, fromMs, toMs } of spans) totals[stage] += toMs - fromMs;
  return totals;
}
