import type { CallEvent, Onset } from "../events.ts";
import { criticalPath, type TurnEnd } from "./critical-path.ts";
import { type Stage, type StageSpan, totalsOf } from "./stages.ts";
import { type WordOnset, Work } from "./work.ts";

/** Where the time went between the end of one turn's speech, or its last key, and the first word of its answer. */
export interface Waterfall {
  /** The place of the `turn` event in the log. */
  index: number;
  /** The generation and the utterance that answered. */
  generation: number;
  utterance: number;
  /** From the start of the call. */
  speechEndMs: number;
  /** As the far end had it, so with the line's round trip. It is the sum of `stages`. */
  delayMs: number;
  /** The same, to the first sound of any kind, such as a filler. */
  firstSoundMs: number;
  /** How long after the speech the turn was judged over. No faster model or voice could answer sooner. */
  decidedAfterMs: number;
  /** The caller had not finished, and went on as the answer began. */
  cutIn: boolean;
  /** Each stage's milliseconds on the critical path. */
  stages: Record<Stage, number>;
  /** The critical path, with no gaps, from `speechEndMs` for `delayMs`. */
  path: StageSpan[];
  /** What went on beside the path, and cost the caller nothing. */
  hidden: StageSpan[];
}

type Of<Type> = Extract<CallEvent, { type: Type }>;

/** What the log says later about things that began earlier. */
function outcomesOf(log: readonly CallEvent[]) {
  const onsets = new Map<number, Onset & { roundTripMs: number }>();
  const overtaken = new Set<number>();
  // An utterance that is cut within its first word has no mark to time the line by.
  let roundTripMs = 0;
  for (const event of log) {
    if (event.type === "generation_end" && event.how === "overtaken") overtaken.add(event.generation);
    if (event.type !== "utterance_end" || !event.onset) continue;
    roundTripMs = event.onset.roundTripMs ?? roundTripMs;
    onsets.set(event.utterance, { ...event.onset, roundTripMs });
  }
  return { onsets, overtaken };
}

function hasWord(onset: Onset): onset is Onset & WordOnset {
  return onset.wordAtMs !== undefined;
}

function endOf(input: Of<"speak_end" | "keys">, wordsAtMs: number): Omit<TurnEnd, "decidedMs"> {
  const speechEndMs = input.atMs - (input.quietMs ?? 0);
  if (input.type === "keys" || input.askedAgoMs === undefined) return { speechEndMs };
  const fromMs = input.atMs - input.askedAgoMs;
  // With no words since the speech ended, the turn ran out while it waited for them.
  return { speechEndMs, recognition: { fromMs, toMs: wordsAtMs > speechEndMs ? wordsAtMs : input.atMs } };
}

/** One entry for each turn that got a spoken answer, once the answer's first utterance has ended. */
export function waterfallOf(log: readonly CallEvent[]): Waterfall[] {
  const { onsets, overtaken } = outcomesOf(log);
  const waterfalls: Waterfall[] = [];
  let wordsAtMs = 0;
  let lullWords: string | undefined;
  let ending: ReturnType<typeof endOf> | undefined;
  let turn: (TurnEnd & { index: number }) | undefined;
  /** When each utterance since the last answer began to sound. */
  const soundsAtMs: number[] = [];
  /** Its `answer` may be ready before the turn is over. */
  let reply: { generation: number; work: Work; committed: boolean; answer?: number } | undefined;

  for (const [index, event] of log.entries()) {
    if (reply && reply.answer === undefined) reply.work.read(event, reply.generation);
    switch (event.type) {
      case "partial":
      case "speak_pause":
        // A pause may only confirm the words that a lull gave.
        if (event.type === "partial" || event.text !== lullWords) wordsAtMs = event.atMs;
        lullWords = event.type === "partial" && event.waitMs !== undefined ? event.text : undefined;
        break;
      case "speak_end":
      case "keys":
        ending = endOf(event, wordsAtMs);
        break;
      case "turn":
        turn = ending && { ...ending, decidedMs: event.atMs, index };
        if (reply?.committed) reply = undefined;
        break;
      case "generation_start":
        reply =
          event.occasion === "caller"
            ? { generation: event.generation, work: new Work(event.atMs), committed: false }
            : undefined;
        break;
      case "commit":
        if (reply) reply.committed = true;
        break;
      case "utterance": {
        const onset = onsets.get(event.utterance);
        if (!onset) break;
        soundsAtMs.push(onset.soundAtMs);
        if (reply && event.generation === reply.generation && hasWord(onset)) reply.answer ??= event.utterance;
        break;
      }
      default:
    }

    const onset = reply?.committed && reply.answer !== undefined && onsets.get(reply.answer);
    if (!turn || reply?.answer === undefined || !onset || !hasWord(onset)) continue;
    const { generation, work, answer } = reply;
    const { speechEndMs, decidedMs } = turn;
    work.speak(onset);
    const { path, hidden } = criticalPath(turn, work.chain.spans, work.startMs);
    const heardAfterMs = (atMs: number) => Math.max(0, atMs - speechEndMs) + onset.roundTripMs;
    const delayMs = heardAfterMs(onset.wordAtMs);
    path.extend("carrier", speechEndMs + delayMs);
    waterfalls.push({
      ...{ index: turn.index, generation, utterance: answer, speechEndMs, delayMs },
      firstSoundMs: heardAfterMs(soundsAtMs.splice(0).find((atMs) => atMs >= decidedMs) ?? onset.soundAtMs),
      decidedAfterMs: decidedMs - speechEndMs,
      cutIn: overtaken.has(generation),
      stages: totalsOf(path.spans),
      path: path.spans,
      hidden,
    });
    turn = undefined;
    reply = undefined;
  }
  return waterfalls;
}
