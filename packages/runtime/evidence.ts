import { type CallEvent, requestsOf, SAMPLES_PER_MS } from "#core";
import { findingsOf } from "#learning";
import { type Evidence, requestText } from "#simulator";
import { transcribe } from "./hear.ts";
import type { Speech } from "./speech.ts";

/** What a call's expectations are held against. */
export function evidenceOf(
  { log, recording }: { log: readonly CallEvent[]; recording: readonly Float32Array[] },
  speech: Speech,
): Omit<Evidence, "played"> {
  return {
    log,
    requests: requestsOf(log).map((request) => ({ text: requestText(request), logIndex: request.index })),
    findings: findingsOf(log),
    listen: (fromMs, toMs) =>
      transcribe(speech, recording[1]?.subarray(fromMs * SAMPLES_PER_MS, toMs * SAMPLES_PER_MS) ?? new Float32Array()),
  };
}

export function faultsOf(log: readonly CallEvent[]): string[] {
  return log.flatMap((event) => (event.type === "fault" ? `the ${event.part} failed: ${event.cause}` : []));
}
