import type { CallEvent } from "#core";
import { deadAirIn } from "./dead-air.ts";
import { missedErrandIn } from "./errands.ts";
import { errorsIn } from "./errors.ts";
import type { Finding } from "./finding.ts";
import { loopsIn } from "./loops.ts";
import { missesIn } from "./misses.ts";
import { repliesOf } from "./replies.ts";
import { talkOversIn } from "./talk-overs.ts";

/** What went wrong in one call, in order. A healthy call has nothing. */
export function findingsOf(log: readonly CallEvent[]): Finding[] {
  const replies = repliesOf(log);
  const isErrand = log.find((event) => event.type === "call_start")?.errand !== undefined;
  const faults = [...loopsIn(replies, log), ...errorsIn(replies, log)];
  return [
    ...deadAirIn(log),
    ...talkOversIn(log),
    ...faults,
    ...(isErrand ? missedErrandIn(log, faults.length > 0) : missesIn(replies, log)),
  ].sort((a, b) => a.index - b.index);
}
