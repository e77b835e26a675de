import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { loadScenarios, type Speech, simulate } from "#runtime";
import { consoleLink, type Running, runServer } from "#server";
import { withSpeech } from "../speech.ts";
import { harmless, paint } from "../terminal.ts";
import { transcriptPrinter } from "../transcript.ts";

const AGENTS = ["clinic", "bank", "mobile", "assistant"];
const [HOST, USUAL_PORT] = ["127.0.0.1", 8080];

const example = (name: string) => join(dirname(createRequire(import.meta.url).resolve("#package")), "examples", name);

/** The usual port if it is free, and otherwise 0 for any. */
async function publicPort(): Promise<number> {
  const probe = createServer().listen(USUAL_PORT, HOST);
  return once(probe, "listening").then(
    () => once(probe.close(), "close").then(() => USUAL_PORT),
    () => 0,
  );
}

async function playCall(speech: Speech, { service: { store }, api, signal }: Running): Promise<void> {
  const folder = example("clinic");
  console.log(`The console is at ${paint("cyan", consoleLink(api))}`);
  if (!process.stdout.isTTY) console.log(`Its token is in ${api.tokenSource}`);
  for (const scenario of await loadScenarios(folder, ["book"])) {
    console.log(paint("bold", `\n${scenario.name}. The caller is simulated, and both sides speak and listen.`));
    const options = { speech, store, signal, realTime: true, onEvent: transcriptPrinter() };
    const { log, failures, delaysMs } = await simulate(folder, scenario, options);
    if (signal.aborted) return;
    for (const failure of failures) console.log(paint("red", harmless(failure)));
    if (failures.length > 0) process.exitCode = 1;
    const callId = log.find((event) => event.type === "call_start")?.callId;
    console.log(paint("gray", `Answers began after ${delaysMs.join(", ")} ms.\n`));
    console.log(`Hear this call, and see its timeline:  ${paint("cyan", consoleLink(api, `calls/${callId}`))}`);
  }
  console.log(`Talk to an agent yourself:             ${paint("cyan", consoleLink(api, "talk"))}`);
  console.log("Ready. It serves on this machine only, until Ctrl-C.");
}

export function run({ data }: { data: string }): Promise<void> {
  return withSpeech(async (speech) =>
    runServer({
      ...{ agents: AGENTS.map(example), host: HOST, port: await publicPort(), dataDir: data, speech },
      present: (running) => playCall(speech, running),
    }),
  );
}
