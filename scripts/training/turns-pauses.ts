import type { Recognizer } from "#core";
import { type Expectation, expectationOf } from "#language";
import { DEFAULT_TURN_LIMITS, type Pause, type TurnLimits } from "#perception";
import { hear, type Speech } from "#runtime";
import { readCalls } from "../recordings.ts";

export const NOT_KNOWN: Expectation = { kind: "open" };

/** Speech is announced once it has lasted two windows. */
const ONSET_MS = 64;
/** Several recordings are heard at once, so that the workers are never idle. */
const AT_ONCE = 4;

/** One whole turn of a speaker's. */
export interface SpokenTurn {
  speaker: string;
  samples: Float32Array;
  expected: Expectation;
}

/** `lastedMs` is infinite for the pause that ends the turn. */
export type TimedPause = Pause & { atMs: number; lastedMs: number };

export interface PausedTurn {
  speaker: string;
  pauses: TimedPause[];
}

/** The callers' turns twice: with what the human agent's question asks for, and without. */
export async function callerTurns(folder: string): Promise<Record<"known" | "unknown", SpokenTurn[]>> {
  const known = (await readCalls(folder)).flatMap(({ caller, turns }) =>
    turns.map(({ samples, asked = "" }) => ({ speaker: caller, samples, expected: expectationOf(asked) })),
  );
  return { known, unknown: known.map((turn) => ({ ...turn, expected: NOT_KNOWN })) };
}

export async function mapTurns<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  onDone: () => void,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const drain = async () => {
    for (const [index, item] of queue) {
      results[index] = await work(item);
      onDone();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, drain));
  return results;
}

/** Every pause in a turn, as perception meets it when it never takes the turn. */
export async function pausesOf(
  speech: Speech,
  { speaker, samples, expected }: SpokenTurn,
  recognizer?: Recognizer,
): Promise<PausedTurn> {
  let latest: Pause | undefined;
  const patienceMs: TurnLimits["patienceMs"] = (pause) => {
    latest = pause;
    return Infinity;
  };
  const patient: Pick<Speech, "perception"> = {
    perception: (clock) => speech.perception(clock, { patienceMs }, async (embedded) => recognizer ?? embedded),
  };
  const pauses: TimedPause[] = [];
  for await (const { type, atMs } of hear(patient, samples, { expected })) {
    const last = pauses.at(-1);
    if (type === "speak_resume" && last?.lastedMs === Infinity) last.lastedMs = atMs - ONSET_MS - last.atMs;
    if (type !== "speak_pause" || !latest) continue;
    if (last?.lastedMs === Infinity) Object.assign(last, latest);
    else pauses.push({ ...latest, atMs: atMs - DEFAULT_TURN_LIMITS.pauseMs, lastedMs: Infinity });
    latest = undefined;
  }
  return { speaker, pauses };
}
