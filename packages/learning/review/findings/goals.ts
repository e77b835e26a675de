import { type CallEvent, reportOf } from "#core";
import type { Finding } from "./finding.ts";
import { isOffer, questionIn, repliesOf } from "./replies.ts";

export type Ending = "reached" | "transferred" | "missed";

/** Whether a call did what it was for, as far as its log shows. Many callers hang up once they have their answer. */
export function endingOf(log: readonly CallEvent[]): Ending {
  const outcome = log.findLast((event) => event.type === "call_end")?.outcome;
  if (log.find((event) => event.type === "call_start")?.errand)
    return ["done", "connected"].includes(reportOf(log).status) ? "reached" : "missed";
  if (outcome === "transferred") return outcome;
  const last = repliesOf(log).findLast(({ occasion }) => occasion !== "silence");
  if (!last || last.memo?.misses) return "missed";
  const question = questionIn(last);
  const isAnswered = last.text !== "" && last.how !== "failed" && (!question || isOffer(question));
  return outcome === "completed" || (outcome === "caller_left" && isAnswered) ? "reached" : "missed";
}

/** Why an errand came to nothing. One that another fault has `explained` is not counted again. */
export function missedErrandIn(log: readonly CallEvent[], explained: boolean): Finding[] {
  const { status, missing, summary, answeredBy } = reportOf(log);
  const verdictAt = log.findLastIndex(({ type }) => type === "verdict");
  const index = verdictAt < 0 ? log.length - 1 : verdictAt;
  const place = { index, atMs: log[index]?.atMs ?? 0 };
  if (status === "needs_info")
    return missing.map((subject) => ({
      ...place,
      cause: "missing_fact",
      subject,
      what: `the errand stopped for lack of: ${subject}.`,
    }));
  const isLost = status === "failed" || (status === "dropped" && answeredBy === "menu");
  return isLost && !explained
    ? [{ ...place, cause: "failed_errand", subject: summary, what: `the errand failed. ${summary}` }]
    : [];
}
