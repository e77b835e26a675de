import type { ErrandReport } from "#core";
import type { RetryAfterMs } from "../inputs.ts";
import type { Task } from "../ledger/records.ts";
import type { CallResult } from "../views.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const ERRAND: Required<RetryAfterMs> = {
  busy: 5 * MINUTE,
  no_answer: 30 * MINUTE,
  unreachable: 5 * MINUTE,
  interrupted: MINUTE,
  dropped: MINUTE,
  call_back: HOUR,
  voicemail: false,
};

/** A person on a list who hangs up has given their answer. */
const CAMPAIGN: Required<RetryAfterMs> = {
  busy: 15 * MINUTE,
  no_answer: 2 * HOUR,
  unreachable: 15 * MINUTE,
  interrupted: 5 * MINUTE,
  dropped: false,
  call_back: DAY,
  voicemail: false,
};

const LATEST_CALL_BACK_MS = 90 * DAY;
export const RING_BACK_MS = 3 * DAY;

/** When to call again after this result, if at all. */
export function retryAtMs(
  { campaignId, brief }: Pick<Task, "campaignId"> & { brief: Pick<Task["brief"], "retryAfterMs"> },
  { result, callBackAt }: { result: CallResult } & Pick<ErrandReport, "callBackAt">,
  nowMs: number,
): number | undefined {
  const delays: Partial<Record<CallResult, number | false>> = {
    ...(campaignId ? CAMPAIGN : ERRAND),
    ...brief.retryAfterMs,
  };
  const delayMs = delays[result];
  if (delayMs === undefined || delayMs === false) return undefined;
  // The far end names the time, so it may be anything.
  const namedMs = result === "call_back" ? Date.parse(callBackAt ?? "") : Number.NaN;
  return namedMs > nowMs && namedMs < nowMs + LATEST_CALL_BACK_MS ? namedMs : nowMs + delayMs;
}
