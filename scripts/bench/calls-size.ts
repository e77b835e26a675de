// Times what the console asks of 100,000 calls, through the API. It uses the empty database that DATABASE_URL names, or
// else a temporary SQLite file.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { sql } from "kysely";
import { percentile } from "#core";
import { openDesk, serveApi } from "#runtime";
import type { ApiParts } from "../../packages/runtime/api/routes.ts";
import { seedLongCall, seedManyCalls } from "./seeded-calls.ts";

const SAMPLES = 7;
const DAY_MS = 86_400_000;

const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

const dataDir = mkdtempSync(join(tmpdir(), "sealine-size-"));
process.on("exit", () => rmSync(dataDir, { recursive: true }));
const opened = await openDesk({ agents: [], dataDir, env: process.env });
const { store } = opened;
await seedManyCalls(store);
const unrecordedCpuMs = cpuMs();
const long = await seedLongCall(store);
console.log(JSON.stringify({ what: "recording and storing an hour", cpuMs: Math.round(cpuMs() - unrecordedCpuMs) }));
// PostgreSQL would soon do this by itself.
if (process.env.DATABASE_URL) await sql`vacuum analyze`.execute(store.db);
// None of these routes needs a server's parts.
const api = await serveApi({ ...opened, agents: [] } as unknown as ApiParts, { port: 0, dataDir });

async function send(path: string, init: { method?: string; range?: string } = {}): Promise<number> {
  const headers = { authorization: `Bearer ${api.token}`, ...(init.range && { range: init.range }) };
  const response = await fetch(`${api.url}/api${path}`, { method: init.method, headers });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return (await response.arrayBuffer()).byteLength;
}

/** Medians. The processor time is this process's, so it has the client's and lacks PostgreSQL's. */
async function time(what: string, work: () => Promise<number | number[]>, samples = SAMPLES): Promise<void> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const runs: { ms: number; cpuMs: number; longestStallMs: number; kB: number }[] = [];
  while (runs.length < samples) {
    stalls.reset();
    const [startMs, startCpuMs] = [performance.now(), cpuMs()];
    const kB = [await work()].flat().reduce((sum, bytes) => sum + bytes) / 1000;
    runs.push({ ms: performance.now() - startMs, cpuMs: cpuMs() - startCpuMs, longestStallMs: stalls.max / 1e6, kB });
  }
  stalls.disable();
  const medians = (["ms", "cpuMs", "longestStallMs", "kB"] as const).map((key) => {
    const values = runs.map((run) => run[key]);
    return [key, Math.round(percentile(values, 0.5) ?? 0)];
  });
  console.log(JSON.stringify({ what, ...Object.fromEntries(medians) }));
}

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString();
await time("the latest 100", () => send("/calls"));
await time("100 from the far end of the list", () => send("/calls?after=190seed0"));
await time("live calls", () => send("/calls?live=true"));
await time("a common word", () => send("/calls?q=refund"));
await time("a word that nobody said", () => send("/calls?q=zeppelin"));
await time("a number", () => send("/calls?number=415-551-9042"));
await time("an outcome that no call had", () => send("/calls?outcome=failed"));
await time("figures for 30 days", () => send("/figures"));
await time("figures for a year", () => send(`/figures?since=${daysAgo(365)}`));
await time("opening an hour: call, log, peaks and the first 10 s of audio", () =>
  Promise.all([
    ...["", "/log", "/peaks"].map((part) => send(`/calls/${long}${part}`)),
    send(`/calls/${long}/audio`, { range: "bytes=0-320043" }),
  ]),
);
await time("10 s of audio from its middle", () => send(`/calls/${long}/audio`, { range: "bytes=57600044-57920043" }));
await time("deleting it", () => send(`/calls/${long}`, { method: "DELETE" }), 1);
await time("deleting a person", () => send("/people/+14155519042", { method: "DELETE" }), 1);
await api.close();
await opened.close();
