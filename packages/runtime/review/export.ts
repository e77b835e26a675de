import { type CallFilter, endingOf, findingsOf, type OnProgress, storedLogs } from "#learning";
import type { Store } from "#store";
import type { Example } from "./training/examples.ts";
import type { Rollout } from "./training/rollouts.ts";

export interface ExportOptions extends CallFilter {
  format?: "chat" | "rollouts";
  /** Takes chat examples from calls that went badly too. Rollouts always come from all calls. */
  all?: boolean;
  onProgress?: OnProgress;
}

/** For each stored call, its redacted training data, or why it gives none. */
export async function* trainingData(
  store: Store,
  { format = "chat", all, onProgress, ...filter }: ExportOptions = {},
): AsyncIterable<(Example | Rollout)[] | "no_model" | "not_good"> {
  // They bring in the endpoint's client, which is slow to load.
  const [{ examplesOf }, { rolloutOf }] = await Promise.all([
    import("./training/examples.ts"),
    import("./training/rollouts.ts"),
  ]);
  for await (const log of storedLogs(store, filter, onProgress)) {
    if (!log.some(({ type }) => type === "request")) yield "no_model";
    else if (format === "rollouts") yield [rolloutOf(log) ?? []].flat();
    else if (all || (endingOf(log) !== "missed" && findingsOf(log).length === 0)) yield examplesOf(log);
    else yield "not_good";
  }
}
