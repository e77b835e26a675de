import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { percentile, realClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { readCalls } from "../recordings.ts";
import type { Bench, Row } from "./delay/bench.ts";
import { closedQuestions } from "./delay/closed-questions.ts";
import { converse, type Entrant } from "./delay/conversations.ts";
import { writeAgent } from "./delay/write-agent.ts";
import { summarise } from "./measure.ts";
import { startPipecat, startSealine } from "./servers.ts";

const SLOW_FIRST_TOKEN_MS = 2000;
const PARTS = ["answers", "closed", "fillers"] as const;
const PEERS = {
  defaults: { name: "Pipecat, defaults" },
  "smart-1": { name: "Pipecat, Smart Turn 1 s", maxWaitS: 1 },
  "timer-0.6": { name: "Pipecat, timer 0.6 s", waitS: 0.6 },
  "timer-0.1": { name: "Pipecat, timer 0.1 s", waitS: 0.1 },
};

const command = new Command("npm run bench --")
  .description("Measures the delay from the end of a caller's speech to the answer, for sealine and Pipecat.")
  .argument("<recordings>", "a folder of recorded calls")
  .addOption(new Option("--only <parts...>", "the parts to run").choices(PARTS).default(PARTS))
  .addOption(
    new Option("--peers <settings...>", "Pipecat's settings")
      .choices([...Object.keys(PEERS), "none"])
      .default(["defaults", "timer-0.1"]),
  )
  .option("--calls <n>", "use only the first n calls", Number)
  .option("--python <path>", "a Python that has Pipecat, instead of installing it")
  .option("--data <dir>", "keep sealine's call logs in this folder")
  .option("--json", "print JSON, with every turn")
  .showHelpAfterError()
  .parse();
const options = command.opts<{
  only: (typeof PARTS)[number][];
  peers: string[];
  calls?: number;
  python?: string;
  data?: string;
  json?: boolean;
}>();
// npm runs a script in the package's folder, and says where it was called from.
const fromCaller = (path = "") => resolve(process.env.INIT_CWD ?? ".", path);
const scratchDir = await mkdtemp(join(tmpdir(), "sealine-bench-"));
const bench: Bench = {
  calls: (await readCalls(fromCaller(command.args[0]))).slice(0, options.calls),
  carrier: await SimulatedCarrier.start(realClock()),
  dataDir: options.data ? fromCaller(options.data) : scratchDir,
  scratchDir,
};

const sealine: Entrant = (url) => startSealine(url, bench.carrier.settings, bench.dataDir);
const withFillers: Entrant = async (url) => {
  const agent = await writeAgent(join(scratchDir, "fillers"), { name: "Fillers" });
  return startSealine(url, bench.carrier.settings, bench.dataDir, { name: "sealine, slow model", agent });
};
const peers = Object.entries(PEERS)
  .filter(([key]) => options.peers.includes(key))
  .map(
    ([, settings]): Entrant =>
      (url) =>
        startPipecat(url, { ...settings, python: options.python }),
  );
const parts: Record<(typeof PARTS)[number], () => Promise<Row[]>> = {
  answers: () => converse(bench, [sealine, ...peers]),
  closed: async () => [await closedQuestions(bench)],
  fillers: () => converse(bench, [withFillers], SLOW_FIRST_TOKEN_MS),
};

const rows: Row[] = [];
for (const part of options.only) rows.push(...(await parts[part]()));
await bench.carrier.close();
await rm(scratchDir, { recursive: true });

const summaries = rows.map(({ name, turns }) => {
  const sounds = turns.map(({ soundMs }) => soundMs);
  return { name, ...summarise(turns), firstSoundMs: percentile(sounds, 0.5) };
});
const ours = summaries.find(({ name }) => name === "sealine");
const ratios = summaries.flatMap(({ name, medianMs, p90Ms }) => {
  if (!ours || !name.startsWith("Pipecat")) return [];
  return { name, median: Number((ours.medianMs / medianMs).toFixed(2)), p90: Number((ours.p90Ms / p90Ms).toFixed(2)) };
});
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
if (options.json) {
  console.log(JSON.stringify({ machine, summaries, ratios, rows }));
} else {
  console.log(`\n${machine}. Delays are in ms; * marks a cut-in.`);
  console.table(Object.fromEntries(summaries.map(({ name, ...figures }) => [name, figures])));
  for (const { name, median, p90 } of ratios)
    console.log(`Against ${name}: ${median} of the median, and ${p90} of the 90th percentile.`);
}
