import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { realClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { startChatStandIn } from "../chat-stand-in.ts";
import { readCalls } from "../recordings.ts";
import { FIRST_TOKEN_MS, measureTurn, summarise, type TurnResult } from "./measure.ts";
import { replyTokens } from "./replies.ts";
import { startPipecat, startSealine } from "./servers.ts";

const TOKEN_MS = 10;

const command = new Command("npm run bench --")
  .description("Measures the delay from the end of a caller's speech to the answer, for sealine and Pipecat in turn.")
  .argument("<recordings>", "a folder of recorded calls")
  .option("--calls <n>", "use only the first n calls", Number)
  .option("--python <path>", "a Python that has Pipecat, instead of installing it")
  .option("--no-peer", "measure sealine alone")
  .option("--data <dir>", "keep sealine's call logs in this folder")
  .option("--json", "print JSON, with every turn")
  .showHelpAfterError()
  .parse();
const options = command.opts<{ calls?: number; python?: string; peer: boolean; data?: string; json?: boolean }>();
// npm runs a script in the package's folder, and says where it was called from.
const fromCaller = (path = "") => resolve(process.env.INIT_CWD ?? ".", path);
const calls = (await readCalls(fromCaller(command.args[0]))).slice(0, options.calls);

let tokens: string[] = [];
const endpoint = await startChatStandIn(() => ({ deltas: tokens, firstTokenMs: FIRST_TOKEN_MS, tokenMs: TOKEN_MS }));
const carrier = await SimulatedCarrier.start(realClock());
const scratch = await mkdtemp(join(tmpdir(), "sealine-bench-"));
const contenders = [
  await startSealine(endpoint.url, carrier.settings, options.data ? fromCaller(options.data) : scratch),
  ...(options.peer ? [await startPipecat(endpoint.url, { python: options.python })] : []),
].map((server) => ({ ...server, results: [] as (TurnResult & { call: string; words: string })[] }));

for (const [number, call] of calls.entries()) {
  const replies = call.turns.map((turn, index) => replyTokens(turn, number + index));
  // The two take each call one after the other, and take turns to go first, so that both meet the same machine.
  for (const { name, url, results } of number % 2 === 0 ? contenders : contenders.toReversed()) {
    const farEnd = await carrier.dial(url);
    for (const [index, { samples, words }] of call.turns.entries()) {
      const requestsAtMs = () => endpoint.requests.map(({ atMs }) => atMs);
      tokens = replies[index] ?? [];
      results.push({ call: call.name, words, ...(await measureTurn(farEnd, samples, requestsAtMs)) });
    }
    farEnd.hangUp();
    await farEnd.ended;
    const delays = results.slice(-call.turns.length).map(({ delayMs, cutIn }) => `${delayMs}${cutIn ? "*" : ""}`);
    console.error(`Call ${number + 1} of ${calls.length}  ${name.padEnd(8)} ${delays.join(" ")}`);
  }
}

for (const { stop } of contenders) stop();
endpoint.close();
await carrier.close();
await rm(scratch, { recursive: true });

const summaries = contenders.map(({ name, results }) => ({ name, ...summarise(results) }));
const [ours, theirs] = summaries;
const medianRatio = ours && theirs && Number((ours.medianMs / theirs.medianMs).toFixed(2));
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
if (options.json) {
  const turns = Object.fromEntries(contenders.map(({ name, results }) => [name, results]));
  console.log(JSON.stringify({ machine, summaries, medianRatio, turns }));
} else {
  console.log(`\n${machine}. Delays are in ms; * marks a cut-in.`);
  console.table(Object.fromEntries(summaries.map(({ name, ...figures }) => [name, figures])));
  if (medianRatio) console.log(`sealine's median is ${medianRatio} of Pipecat's.`);
}
