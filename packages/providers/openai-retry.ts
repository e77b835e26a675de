import { setTimeout as delay } from "node:timers/promises";
import { APIError } from "openai";
import type { ChatModel } from "#core";

const PAUSE_MS = { usual: 200, longest: 1000 };

/** How long to wait before asking again, if that is worth a caller's time. */
function pauseAfter(error: unknown): number | undefined {
  // A connection that broke, often one that had been kept alive for too long.
  if (!(error instanceof APIError) || error.status === undefined) return 0;
  if (error.status < 500 && error.status !== 408 && error.status !== 429) return undefined;
  const asked = (name: string) => Number(error.headers?.get(name));
  const pauseMs = asked("retry-after-ms") || 1000 * asked("retry-after") || PAUSE_MS.usual;
  return pauseMs <= PAUSE_MS.longest ? pauseMs : undefined;
}

/** Asks once more after a passing failure, as long as nothing of the reply has come. */
export function withRetry(model: ChatModel): ChatModel {
  return {
    async *stream(request, signal) {
      let hasBegun = false;
      try {
        for await (const delta of model.stream(request, signal)) {
          hasBegun = true;
          yield delta;
        }
      } catch (error) {
        const pauseMs = hasBegun || signal.aborted ? undefined : pauseAfter(error);
        if (pauseMs === undefined) throw error;
        await delay(pauseMs, undefined, { signal });
        yield* model.stream(request, signal);
      }
    },
  };
}
