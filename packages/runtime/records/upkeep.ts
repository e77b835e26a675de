import type { FastifyBaseLogger } from "fastify";
import { type Call, causeOf, realClock } from "#core";
import { Routine } from "#dialer";
import type { Store } from "#store";
import type { Eraser, Retention } from "./eraser.ts";

const STOP_LOOK_MS = 500;
const PRUNE_MS = 6 * 3_600_000;

/** Ends the calls that someone has stopped or deleted, through whichever server or command. */
export function heedStops(store: Store, calls: ReadonlySet<Call>, log: FastifyBaseLogger): Routine {
  const look = async () => {
    const unwanted = await store.unwanted();
    for (const call of calls) {
      if (!unwanted.includes(call.info.callId)) continue;
      // A call that comes back from an unanswered transfer has forgotten that it was to end.
      if (call.log.findLast(({ type }) => type === "stop" || type === "transfer_end")?.type !== "stop") call.stop();
    }
    return STOP_LOOK_MS;
  };
  return new Routine(realClock(), look, (error) => log.error(`Cannot look for calls to hang up: ${causeOf(error)}`));
}

/** Deletes what is too old, now and every six hours. It gives back what stops that. */
export function keepPruned(eraser: Eraser, retention: Retention, log?: FastifyBaseLogger): () => Promise<void> {
  if (retention.audioDays === undefined && retention.callDays === undefined) return async () => {};
  const stopping = new AbortController();
  const prune = async () => {
    const erased = await eraser.prune(retention, { signal: stopping.signal });
    if (erased.calls + erased.recordings + erased.tasks > 0) log?.info(erased, "Deleted what was past its age");
    return PRUNE_MS;
  };
  const routine = new Routine(realClock(), prune, (error) => log?.error(`Cannot delete old calls: ${causeOf(error)}`));
  return () => {
    stopping.abort();
    return routine.stop();
  };
}
