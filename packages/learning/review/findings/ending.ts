import { type CallEvent, reportOf } from "#core";
import { isFarewell, moveIn } from "#language";
import { errorsIn } from "./errors.ts";
import { missesIn } from "./misses.ts";
import { isOffer, questionIn, type Reply, repliesOf } from "./replies.ts";

const isParting = ({ said: { text, keys } }: Reply) =>
  !keys && (moveIn(text) === "leave" || isFarewell(text.replace(/^no(?:pe)?\b/i, "")));

/** Whether the last thing that the caller asked for came to nothing. */
function endsInFailure(replies: readonly Reply[], log: readonly CallEvent[]): boolean {
  const askedAt = replies.findLast((reply) => !isParting(reply))?.index ?? 0;
  const servedAt = log.findLastIndex((event) => event.type === "tool_result" && event.result.status === "ok");
  return (
    missesIn(replies, log).some(({ index }) => index >= askedAt) ||
    errorsIn(replies, log).some(
      ({ index, cause }) => cause !== "failing_service" && index >= askedAt && index > servedAt,
    )
  );
}

/** Whether a call did what it was for, as far as its log shows. Many callers hang up once they have their answer. */
export function endingOf(log: readonly CallEvent[]): "reached" | "transferred" | "missed" {
  const outcome = log.findLast((event) => event.type === "call_end")?.outcome;
  if (log.find((event) => event.type === "call_start")?.errand)
    return ["done", "connected"].includes(reportOf(log).status) ? "reached" : "missed";
  if (outcome === "transferred") return outcome;
  const replies = repliesOf(log).filter(({ occasion }) => occasion !== "silence");
  const last = replies.at(-1);
  if (!last || endsInFailure(replies, log)) return "missed";
  const question = questionIn(last);
  const isAnswered = last.text !== "" && last.how !== "failed" && (!question || isOffer(question));
  return outcome === "completed" || (outcome === "caller_left" && isAnswered) ? "reached" : "missed";
}
