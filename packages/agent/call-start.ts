import { z } from "zod";
import { field } from "#core";
import { check } from "./schema-problems.ts";
import type { CallDetails, CallStart, OnCallStart } from "./tool.ts";
import { asJson } from "./toolbox.ts";

/** The phone keeps ringing meanwhile, and Twilio gives a webhook 15 s. */
const LIMIT_MS = 2000;

const callStart = z.strictObject({
  vars: z.preprocess(asJson, z.record(z.string(), z.json())).optional(),
  vocabulary: z
    .array(z.string())
    .transform((terms) => terms.filter((term) => term.trim()))
    .pipe(z.any())
    .pipe(field.vocabulary)
    .optional(),
});

/** Runs the agent's `onCallStart`, and throws if it fails, is late or returns something else. */
export async function runCallStart(hook: OnCallStart, call: Omit<CallDetails, "signal">): Promise<CallStart> {
  const signal = AbortSignal.timeout(LIMIT_MS);
  const late = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(new Error(`it took longer than ${LIMIT_MS} ms.`)));
  });
  const returned = await Promise.race([late, (async () => hook({ ...call, signal }))()]);
  const result = check(callStart, returned ?? {});
  if ("value" in result) return result.value;
  throw new Error(`in what it returned, ${result.problems.map(({ message }) => message).join(" ")}`);
}
