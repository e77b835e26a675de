import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Command, InvalidArgumentError } from "commander";
import { LINE_RATE_HZ, percentile, realClock } from "#core";
import { SimulatedCarrier, seeded } from "#simulator";
import { startChatStandIn } from "../chat-stand-in.ts";
import { readCalls } from "../recordings.ts";
import { startHostedSpeech } from "./load/hosted.ts";
import { Traffic } from "./load/traffic.ts";
import { loopDelayP99Ms, usageOf } from "./load/usage.ts";
import { summarise } from "./measure.ts";
import { type Contender, startPipecat, startSealine } from "./servers.ts";

const HELD_P90_MS = 2500;
/** Each step's new calls arrive over this long, before it is measured. */
const RAMP_MS = 10_000;

function steps(text: string): number[] {
  if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(text)) throw new InvalidArgumentError("Give numbers of calls, as in 8,16,24.");
  return [...new Set(text.split(",").map(Number))].sort((a, b) => a - b);
}

const command = new Command("npm run bench:load --")
  .description(
    "Measures many calls at once, on Linux. With no steps given it runs --sealine 12,24,32 --pipecat 8,12,16 --hosted 300.",
  )
  .argument("<recordings>", "a folder of recorded calls")
  .option("--sealine <calls,...>", "the steps for sealine with its embedded models", steps)
  .option("--pipecat <calls,...>", "the steps for Pipecat", steps)
  .option("--hosted <calls,...>", "the steps for sealine with stand-ins for a hosted recogniser and voice", steps)
  .option(
    "--seconds <n>",
    `how long each step is measured, after ${RAMP_MS / 1000} s in which its calls arrive`,
    Number,
    60,
  )
  .option("--noise <dB>", "the level of hiss between turns, such as -60, instead of silence", Number)
  .option("--python <path>", "a Python that has Pipecat, instead of installing it")
  .option("--data <dir>", "keep sealine's call logs in this folder")
  .option("--json", "print JSON")
  .showHelpAfterError()
  .parse();
type Plan = Partial<Record<"sealine" | "pipecat" | "hosted", number[]>>;
const options = command.opts<
  Plan & { seconds: number; noise?: number; python?: string; data?: string; json?: boolean }
>();
const plan: Plan =
  (options.sealine ?? options.pipecat ?? options.hosted)
    ? options
    : { sealine: [12, 24, 32], pipecat: [8, 12, 16], hosted: [300] };
// npm runs a script in the package's folder, and says where it was called from.
const fromCaller = (path = "") => resolve(process.env.INIT_CWD ?? ".", path);
const calls = (await readCalls(fromCaller(command.args[0]))).filter(({ turns }) => turns.length > 0);

const random = seeded(1);
const hissPeak = Math.sqrt(3) * 10 ** ((options.noise ?? -Infinity) / 20);
const ambience = new Float32Array(5 * LINE_RATE_HZ).map(() => hissPeak * (2 * random() - 1));

let traffic: Traffic | undefined;
const endpoint = await startChatStandIn((request) => traffic?.replyTo(request) ?? { deltas: [] });
const carrier = await SimulatedCarrier.start(realClock());
const scratch = await mkdtemp(join(tmpdir(), "sealine-load-"));
const rounded = (value: number, digits = 0) => Number(value.toFixed(digits));

type Server = Contender & { metrics?(): Promise<string> };

async function measureStep(server: Server, load: Traffic, lines: number) {
  await load.growTo(lines, RAMP_MS);
  const ramp = load.take();
  const look = async () => ({
    metrics: (await server.metrics?.()) ?? "",
    atS: performance.now() / 1000,
    server: usageOf(server.pid),
    benchCpuS: usageOf(process.pid).mainCpuS,
  });
  const before = await look();
  await delay(1000 * options.seconds);
  const { turns, refused, dropped, lateMs } = load.take();
  const after = await look();
  endpoint.requests.length = 0;
  const cores = (cpuS: (at: typeof before) => number) => (cpuS(after) - cpuS(before)) / (after.atS - before.atS);
  return {
    calls: lines,
    ...summarise(turns),
    refused: ramp.refused + refused,
    dropped: ramp.dropped + dropped,
    coresACall: rounded(cores((at) => at.server.cpuS) / lines, 4),
    mainCores: rounded(
      cores((at) => at.server.mainCpuS),
      3,
    ),
    residentMb: rounded(after.server.residentMb),
    loopP99UnderMs: loopDelayP99Ms(before.metrics, after.metrics),
    benchCores: rounded(
      cores((at) => at.benchCpuS),
      3,
    ),
    benchLateP99Ms: rounded(percentile(lateMs, 0.99) ?? Number.NaN, 1),
  };
}

async function measure(server: Server, counts: number[]) {
  const idleMb = rounded(usageOf(server.pid).residentMb);
  const load = new Traffic(carrier, server.url, calls, ambience);
  traffic = load;
  const rows = [];
  for (const lines of counts) {
    rows.push(await measureStep(server, load, lines));
    console.error(`${server.name}: ${JSON.stringify(rows.at(-1))}`);
  }
  load.stop();
  server.stop();

  const top = rows.findLast(({ p90Ms = Infinity, refused, dropped }) => p90Ms < HELD_P90_MS && refused + dropped === 0);
  // The first calls also pay for what is allocated once, so the slope starts at the first step if there is a later one.
  const base = (top !== rows[0] && rows[0]) || { calls: 0, residentMb: idleMb };
  const summary = {
    callsHeld: top?.calls ?? 0,
    cpuSACallMinute: top && rounded(60 * top.coresACall, 2),
    mbAnAddedCall: top && rounded((top.residentMb - base.residentMb) / (top.calls - base.calls), 1),
    idleMb,
  };
  return { name: server.name, summary, steps: rows };
}

async function measureSealine(name: string, counts: number[], agent?: string) {
  const data = join(options.data ? fromCaller(options.data) : scratch, name);
  // A call that has hung up holds its place for a moment after its replacement has dialled.
  const env = { SEALINE_MAX_CALLS: process.env.SEALINE_MAX_CALLS ?? String(2 * Math.max(...counts)) };
  return measure(await startSealine(endpoint.url, carrier.settings, data, { name, agent, env }), counts);
}

const results = [];
if (plan.sealine) results.push(await measureSealine("sealine", plan.sealine));
if (plan.pipecat) {
  const peer = await startPipecat(endpoint.url, { python: options.python, waitS: 0.6, threads: 1 });
  results.push(await measure(peer, plan.pipecat));
}
if (plan.hosted) {
  const agent = join(scratch, "agent");
  const services = await startHostedSpeech(
    calls.flatMap(({ turns }) => turns),
    agent,
  );
  results.push(await measureSealine("hosted", plan.hosted, agent));
  services.close();
}
endpoint.close();
await carrier.close();
await rm(scratch, { recursive: true, maxRetries: 5 });

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
if (options.json) console.log(JSON.stringify({ machine, results }));
else {
  console.log(`\n${machine}. "bench" is this program, with its callers and stand-ins.`);
  for (const { name, steps: rows } of results) {
    const figures = Object.keys(rows[0] ?? {}).slice(1) as (keyof (typeof rows)[number])[];
    const across = (figure: (typeof figures)[number]) =>
      Object.fromEntries(rows.map((row) => [`${row.calls} calls`, row[figure]]));
    console.log(`\n${name}`);
    console.table(Object.fromEntries(figures.map((figure) => [figure, across(figure)])));
  }
  console.log(`\nAt the most calls held, with none refused or dropped and the 90th percentile under ${HELD_P90_MS} ms`);
  console.table(Object.fromEntries(results.map(({ name, summary }) => [name, summary])));
}
