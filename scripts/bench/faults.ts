import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Command } from "commander";
import { realClock } from "#core";
import { EmbeddedSpeech, modelsDirOf, Store } from "#runtime";
import { type FarEnd, SimulatedCarrier } from "#simulator";
import { startChatStandIn } from "../chat-stand-in.ts";
import { ANSWER, spoken, writeAgent } from "./faults/agents.ts";
import { diskFault, type Fault, MODEL_FAULTS, postgresFaults, workerFaults } from "./faults/kinds.ts";
import { isRunning, ServerProcess } from "./faults/server-process.ts";
import { FIRST_TOKEN_MS, untilQuiet } from "./measure.ts";

const GIVE_UP_MS = 20_000;
const KEY_MS = 100;
const AGENTS = {
  Chatty: { number: "+14155550101", fillers: true },
  Terse: { number: "+14155550102", fillers: false },
  Bystander: { number: "+14155550103", fillers: false },
};

const options = new Command("npm run bench:faults --")
  .description(
    "Measures how long callers wait to hear something when a fault strikes at their last word, on Linux. " +
      "Under scripts/with-postgres.sh it tries PostgreSQL too.",
  )
  .option("--only <pattern>", "only the faults whose names match", (text) => new RegExp(text, "i"))
  .option("--json", "print JSON")
  .showHelpAfterError()
  .parse()
  .opts<{ only?: RegExp; json?: boolean }>();
const isWanted = (name: string) => options.only?.test(name) ?? true;

const clock = realClock();
const scratch = await mkdtemp(join(tmpdir(), "sealine-faults-"));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const question = await spoken(speech, "What time do you open?");
await speech.close();

let current: Fault | undefined;
const endpoint = await startChatStandIn(({ body }) => {
  const isSpared = JSON.stringify(body.messages[0]).includes("You are Bystander");
  return { firstTokenMs: FIRST_TOKEN_MS, ...((!isSpared && current?.reply) || { deltas: [ANSWER] }) };
});
const carrier = await SimulatedCarrier.start(clock);
const { authToken, apiUrl, publicUrl } = carrier.settings;
const env = {
  ...{ OPENAI_BASE_URL: endpoint.url, SEALINE_MODEL: "stand-in" },
  ...{ TWILIO_AUTH_TOKEN: authToken, TWILIO_API_URL: apiUrl, SEALINE_PUBLIC_URL: publicUrl },
};
const agents = await Promise.all(
  Object.entries(AGENTS).map(([name, { number, fillers }]) =>
    writeAgent(scratch, name, `numbers: "${number}"\nfillers: ${fillers}`),
  ),
);

/** The first value that `look` finds, if it finds one in time. */
async function found<Value>(look: () => Value | Promise<Value>): Promise<Value | undefined> {
  for (const endMs = clock.nowMs() + GIVE_UP_MS; clock.nowMs() < endMs; await delay(50)) {
    const value = await look();
    if (value) return value;
  }
  return undefined;
}

async function soundAfter(farEnd: FarEnd, sinceMs: number): Promise<number> {
  const atMs = await found(() => farEnd.audibleAtMs.find((atMs) => atMs >= sinceMs));
  return Math.round((atMs ?? Infinity) - sinceMs);
}

let callers = 0;

async function dial(server: ServerProcess, to: string) {
  const from = `+1212555${String(++callers).padStart(4, "0")}`;
  return { from, farEnd: await carrier.dial(server.url, { from, to }) };
}

async function endedLog(store: Store, number: string) {
  const call = await found(async () => (await store.calls(1, { number })).find(({ outcome }) => outcome));
  return call && store.log(call.id);
}

async function measure(server: ServerProcess, store: Store, fault: Fault) {
  const calls = await Promise.all(Object.values(AGENTS).map(({ number }) => dial(server, number)));
  await Promise.all(calls.map(({ farEnd }) => untilQuiet(farEnd, clock)));
  current = fault;
  await Promise.all(calls.map(({ farEnd }) => farEnd.speak(question)));
  const struckMs = clock.nowMs();
  fault.begin?.();
  const fresh = await dial(server, AGENTS.Bystander.number);
  const all = [...calls, fresh];
  const [fillersOn, fillersOff, otherCall, newCall] = await Promise.all(
    all.map(({ farEnd }) => soundAfter(farEnd, struckMs)),
  );
  for (const { farEnd } of all) farEnd.hangUp();
  await Promise.all(all.map(({ farEnd }) => farEnd.ended));
  fault.end?.();
  const logs = await Promise.all(all.map(({ from }) => endedLog(store, from).catch(() => endedLog(store, from))));
  const said = logs[1]?.findLast((event) => event.type === "utterance")?.text;
  const logsWhole = logs.filter((log) => log?.[0]?.type === "call_start").length;
  return { fillersOn, fillersOff, otherCall, newCall, logs: `${logsWhole} of 4`, saidWithFillersOff: said };
}

/** The caller presses keys until the kill, so the last one in the log tells how far that goes. */
async function measureKill(server: ServerProcess, store: Store, restarts: boolean) {
  const { from, farEnd } = await dial(server, AGENTS.Terse.number);
  const presses = 27;
  for (let pressed = 0; pressed < presses; pressed++) await delay(KEY_MS).then(() => farEnd.press("1"));
  const workers = server.workers();
  await server.kill();
  const killedMs = clock.nowMs();
  await found(() => !workers.some(({ pid }) => isRunning(pid)));
  const workersLeft = workers.filter(({ pid }) => isRunning(pid)).length;
  if (restarts) await server.restart();
  const log = await endedLog(store, from);
  const lostMs = KEY_MS * (presses - (log?.filter(({ type }) => type === "key_press").length ?? 0));
  return { lostMs, closedAfterMs: log ? Math.round(clock.nowMs() - killedMs) : Infinity, workersLeft };
}

const waits: Record<string, object> = {};
const kills: Record<string, object> = {};

async function measureAll(server: ServerProcess, store: Store, faults: Fault[]): Promise<void> {
  for (const fault of faults.filter(({ name }) => isWanted(name))) {
    waits[fault.name] = await measure(server, store, fault);
    console.error(`${fault.name}: ${JSON.stringify(waits[fault.name])}`);
  }
}

const dataDir = join(scratch, "data");
const server = await ServerProcess.start(agents, dataDir, env);
const sqlite = await Store.open(dataDir);
await measureAll(server, sqlite, [{ name: "none" }, ...workerFaults(server), ...MODEL_FAULTS, diskFault(server)]);
if (isWanted("kill -9")) kills["kill -9, and a restart"] = await measureKill(server, sqlite, true);
await Promise.all([server.kill(), sqlite.close()]);

const { SEALINE_TEST_DATABASE_URL: databaseUrl, SEALINE_TEST_POSTGRES_CONTROL: control } = process.env;
if (databaseUrl && control) {
  const start = () => ServerProcess.start(agents, dataDir, { ...env, DATABASE_URL: databaseUrl });
  const [first, postgres] = [await start(), await Store.open(dataDir, { databaseUrl })];
  await measureAll(first, postgres, postgresFaults(control));
  if (isWanted("kill -9")) kills["kill -9 of one of two"] = await measureKill(await start(), postgres, false);
  await Promise.all([first.kill(), postgres.close()]);
}
endpoint.close();
await carrier.close();
await rm(scratch, { recursive: true, maxRetries: 5 });

if (options.json) console.log(JSON.stringify({ waits, kills }));
else {
  console.log("\nMilliseconds from the fault, at the callers' last word, to the first sound. The new call dials then.");
  console.table(waits);
  console.table(kills);
}
