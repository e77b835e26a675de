import { Chain, type StageSpan } from "./stages.ts";

/** How a turn ended. Times count from the start of the call. */
export interface TurnEnd {
  speechEndMs: number;
  /** When the recogniser was asked for the last words, and when it gave them. Keys need neither. */
  recognition?: { fromMs: number; toMs: number };
  /** When the turn was judged to be over. */
  decidedMs: number;
}

/** Turns are judged every 32 ms, so what follows the words this closely was waiting for them. */
const AT_ONCE_MS = 32;

/**
 * Two things race from the end of speech: the wait for the turn to be over, and the work on a reply. The loser is the
 * critical path, and what the winner did meanwhile is hidden behind it.
 */
export function criticalPath(
  { speechEndMs, recognition, decidedMs }: TurnEnd,
  work: readonly StageSpan[],
  workStartMs: number,
): { path: Chain; hidden: StageSpan[] } {
  const isHeldUp = work.some(
    ({ stage, fromMs, toMs }) => stage === "turnWait" && fromMs < decidedMs && toMs >= decidedMs,
  );
  // From here on, the path is the work.
  const joinMs = isHeldUp ? decidedMs : workStartMs;
  const path = new Chain(speechEndMs);
  const hidden: StageSpan[] = [];

  if (recognition && Math.abs(joinMs - recognition.toMs) < AT_ONCE_MS)
    path
      .extend("turnWait", Math.min(joinMs, recognition.fromMs))
      .extend("recognition", Math.min(joinMs, recognition.toMs));
  else if (recognition) hidden.push({ stage: "recognition", ...recognition });
  path.extend("turnWait", joinMs);

  const fromMs = Math.max(joinMs, speechEndMs);
  hidden.push({ stage: "turnWait", fromMs: Math.max(fromMs, recognition?.toMs ?? 0), toMs: decidedMs });
  for (const span of work) {
    path.extend(span.stage, span.toMs);
    if (span.stage !== "turnWait") hidden.push({ ...span, toMs: Math.min(span.toMs, fromMs) });
  }
  return { path, hidden: hidden.filter((span) => span.toMs > span.fromMs) };
}
