import { Command } from "commander";
import { concat } from "#audio";
import { LINE_RATE_HZ, percentile, SAMPLES_PER_MS } from "#core";
import { Inference } from "#inference";
import { framesOf, isAudible } from "#simulator";
import { DEFAULT_VOICE, loadVoice } from "#voice";
import { usageOf } from "./load/usage.ts";

const REPLIES = [
  "Thanks for calling the clinic this morning, how can I help?",
  "I can book that for you on Friday at half past two. Shall I go ahead?",
  "Your balance is $1,204.50, and the last payment arrived on March 3.",
  "Could you spell the name of the street for me?",
  "We are open from nine to five on weekdays, but closed on Sundays.",
  "A new card will reach you within five working days. Is there anything else?",
  "Sorry, I did not catch which account you meant.",
  "Please hold on while I look for an earlier appointment.",
];
const CLAUSE_WORDS = [1, 2, 4, 8];
const FRAME_MS = 20;

const options = new Command("node dist/scripts/bench/voice.js")
  .description("Measures what the embedded voice costs, and how soon it starts. It needs Linux.")
  .option("--rounds <number>", "times that each reply is said", Number, 5)
  .option("--voice <name>", "an embedded voice", DEFAULT_VOICE)
  .parse()
  .opts<{ rounds: number; voice: string }>();

const inference = new Inference();
const voice = await loadVoice(inference, options.voice);
const speak = (text: string, withinMs = () => 0) =>
  voice.speak(text, { withinMs, signal: new AbortController().signal });
const texts = Array.from({ length: options.rounds }, () => REPLIES).flat();

async function sayAll(replies: string[]): Promise<Float32Array[]> {
  const said: Float32Array[] = [];
  for (const text of replies) {
    const chunks: Float32Array[] = [];
    const aheadMs = () => chunks.reduce((sum, { length }) => sum + length / SAMPLES_PER_MS, 0);
    for await (const { samples } of speak(text, aheadMs)) chunks.push(samples);
    said.push(concat(chunks));
  }
  return said;
}

async function firstChunkMs(text: string): Promise<number> {
  const startMs = performance.now();
  for await (const _ of speak(text)) break;
  return performance.now() - startMs;
}

const range = (values: number[]) => [0, 0.5, 0.9].map((share) => percentile(values, share)?.toFixed(1)).join(", ");

// The first replies pay for compiling espeak.
await sayAll(REPLIES);
const before = usageOf(process.pid);
const said = await sayAll(texts);
const after = usageOf(process.pid);
const seconds = said.reduce((sum, samples) => sum + samples.length / LINE_RATE_HZ, 0);
const cost = (key: "cpuS" | "mainCpuS") => ((1000 * (after[key] - before[key])) / seconds).toFixed(1);
console.log(`Processor time for each of ${seconds.toFixed(0)} s of speech: ${cost("cpuS")} ms`);
console.log(`Of that, in the main process: ${cost("mainCpuS")} ms`);
console.log(`Memory of the workers: ${inference.workerPids().map((pid) => usageOf(pid).residentMb.toFixed(0))} MB`);

console.log("The least, the median and the 90th percentile, in ms:");
for (const count of CLAUSE_WORDS) {
  const timesMs: number[] = [];
  for (const text of texts) timesMs.push(await firstChunkMs(text.split(" ").slice(0, count).join(" ")));
  console.log(`  From ${count} written words to the first chunk: ${range(timesMs)}`);
}
const quietMs = said.map((samples) => FRAME_MS * framesOf(samples).findIndex(isAudible));
console.log(`  From the first sample to the first audible frame: ${range(quietMs)}`);
await inference.close();
