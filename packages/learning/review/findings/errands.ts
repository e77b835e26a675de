import { type CallEvent, reportOf } from "#core";
import type { Finding } from "./finding.ts";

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
