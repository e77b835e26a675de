import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { concat, decodeMulaw, encodeMulaw } from "#audio";
import { LINE_RATE_HZ, percentile, type TranscribeOptions } from "#core";
import { Inference } from "#inference";
import { loadTranscriber } from "#perception";
import { readCalls } from "../recordings.ts";
import { usageOf } from "./load/usage.ts";

/** With the margin that a recorded turn has, this makes the lead-in of a clip on a call. */
const LEAD_IN = new Float32Array(0.3 * LINE_RATE_HZ);
const LENGTHS_S = [
  [0, 1.5],
  [1.5, 3],
  [3, 5],
  [5, 9],
] as const;
const CANCEL_AFTER_MS = 5;

const [folder = ""] = new Command("node dist/scripts/bench/recognition.js")
  .description("Measures one job of the embedded recogniser. It needs Linux; `taskset -c 0` gives it one thread.")
  .argument("<calls>", "a folder of recorded calls")
  .showHelpAfterError()
  .parse().args;

const turns = (await readCalls(folder)).flatMap((call) => call.turns);
const clips = turns.map(({ samples }) => decodeMulaw(encodeMulaw(concat([LEAD_IN, samples]))));
const inference = new Inference();
const transcriber = await loadTranscriber(inference);
const hear = (clip: Float32Array, options: Partial<TranscribeOptions> = {}) =>
  transcriber.transcribe(clip, { withinMs: 0, voiced: true, signal: new AbortController().signal, ...options });
const totals = () => inference.strain()[0] ?? { jobs: 0, processorMs: 0, busyMs: 0 };

/** What the work adds to the worker's totals. */
async function costOf(work: () => Promise<unknown>) {
  const before = totals();
  await work();
  while (totals().jobs === before.jobs) await sleep(1);
  return { processorMs: totals().processorMs - before.processorMs, busyMs: totals().busyMs - before.busyMs };
}

const JOBS: Record<string, (clip: Float32Array, words: string) => Promise<unknown>> = {
  "At a pause": (clip) => hear(clip),
  "With its own words as the draft": (clip, draft) => hear(clip, { draft }),
  "A partial": (clip) => hear(clip, { partial: true }),
  "The encoder alone": (clip) => transcriber.summarise(clip, { withinMs: 0, signal: new AbortController().signal }),
  [`Cancelled after ${CANCEL_AFTER_MS} ms`]: (clip) =>
    hear(clip, { signal: AbortSignal.timeout(CANCEL_AFTER_MS) }).catch(() => {}),
};

console.log("Medians in ms: processor time, and time in the worker.");
for (const [fromS, toS] of LENGTHS_S) {
  const group = clips.filter(({ length }) => length >= fromS * LINE_RATE_HZ && length < toS * LINE_RATE_HZ);
  const drafts: string[] = [];
  for (const clip of group) drafts.push((await hear(clip)).text);
  console.log(`${group.length} turns of ${fromS} to ${toS} s:`);
  for (const [name, job] of Object.entries(JOBS)) {
    const costs: Awaited<ReturnType<typeof costOf>>[] = [];
    for (const [index, clip] of group.entries()) costs.push(await costOf(() => job(clip, drafts[index] ?? "")));
    const median = (key: "processorMs" | "busyMs") =>
      percentile(
        costs.map((cost) => cost[key]),
        0.5,
      )?.toFixed(1);
    console.log(`  ${name}: ${median("processorMs")}, ${median("busyMs")}`);
  }
}
console.log(`Memory of the worker: ${inference.workerPids().map((pid) => usageOf(pid).residentMb.toFixed(0))} MB`);
await inference.close();
