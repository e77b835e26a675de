import { availableParallelism } from "node:os";
import type { Agent } from "#agent";
import { causeOf, sum } from "#core";
import { Notes } from "../notes.ts";
import type { ReplayOptions } from "./options.ts";
import { replayRecording } from "./replay-recording.ts";
import { replayStored } from "./replay-stored.ts";
import type { ReplayResult } from "./result.ts";
import { sharedSpeech } from "./shared-speech.ts";
import type { Source } from "./sources.ts";

/** A call mostly waits for some model, and voice activity is judged for all waiting calls in one batch. */
const CALLS_AT_ONCE = 4 * availableParallelism();

/** A source that could not be replayed. It does not stop the others. */
export interface ReplayError {
  source: string;
  error: string;
}

/** Replays recordings and stored calls against an agent, and yields what came of each, in the order given. */
export async function* replay(
  agent: Agent,
  sources: readonly Source[],
  options: ReplayOptions,
): AsyncIterable<ReplayResult | ReplayError> {
  const { speech: models, env = process.env, realTime } = options;
  const speech = realTime ? models : sharedSpeech(models);
  const shares = sources.map(() => 0);
  const replayOne = async (source: Source, index: number) => {
    const onProgress = (done: number) => {
      shares[index] = done;
      options.onProgress?.(sum(shares) / sources.length);
    };
    try {
      const bench = { ...options, speech, models, env, notes: new Notes(), onProgress };
      return await (typeof source === "string"
        ? replayRecording(agent, source, bench)
        : replayStored(agent, source, bench));
    } catch (error) {
      return { source: typeof source === "string" ? source : source.id, error: causeOf(error) };
    } finally {
      onProgress(1);
    }
  };

  const results = new Map<number, ReturnType<typeof replayOne>>();
  let next = 0;
  const startNext = (): void => {
    const source = sources[next];
    if (source !== undefined) results.set(next, replayOne(source, next++).finally(startNext));
  };
  for (let count = 0; count < (realTime ? 1 : CALLS_AT_ONCE); count++) startNext();
  try {
    for (const [index, result] of results) {
      yield await result;
      results.delete(index);
    }
  } finally {
    next = sources.length;
    await Promise.all(results.values());
  }
}
