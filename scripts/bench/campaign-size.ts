// Measures a list of 100,000 rows, in the empty database that DATABASE_URL names or else in a temporary SQLite file.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { dialRules } from "#agent";
import { readList } from "#dialer";
import { choose } from "../../packages/dialer/engine/choosing.ts";
import { openDesk } from "../../packages/runtime/desk.ts";
import { loadAgent } from "../../packages/runtime/load-agent.ts";

const ROWS = 100_000;
const SAMPLES = 51;

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const startMs = performance.now();
    await work();
    times.push(performance.now() - startMs);
  }
  return Number(times.sort((a, b) => a - b)[(SAMPLES - 1) / 2]?.toFixed(1));
}

const dataDir = mkdtempSync(join(tmpdir(), "sealine-size-"));
process.on("exit", () => rmSync(dataDir, { recursive: true }));
writeFileSync(join(dataDir, "agent.md"), "---\nname: Ada\nnumbers: +14155550100\ndial: { hours: 00:00-24:00 }\n---\n");
const agent = await loadAgent(dataDir);
const { desk, ledger, close } = await openDesk({ agents: [agent], dataDir, env: process.env });
const lineOf = (index: number) => `(212) ${2_000_000 + index},Person ${index},March ${1 + (index % 31)} at 10:30,yes\n`;
const list = Buffer.from(
  `Phone,Name,Appointment,Consent\n${Array.from({ length: ROWS }, (_, at) => lineOf(at)).join("")}`,
);

const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
const { rows } = await readList(list, { ...dialRules(agent, undefined), hours: agent.dial.hours, now: new Date() });
const readMs = performance.now() - startMs;
const stalls = monitorEventLoopDelay();
stalls.enable();
const { id, total } = await desk.campaigns.create({ agent: "Ada", goal: "Remind them", maxLiveCalls: 100 }, rows);
const { user, system } = process.cpuUsage(startUsage);
const load = {
  rows: total,
  readMs: Math.round(readMs),
  loadMs: Math.round(performance.now() - startMs),
  loadCpuMs: Math.round((user + system) / 1000),
  peakMB: Math.round(process.resourceUsage().maxRSS / 1024),
  longestStallWhileStoringMs: Math.round(stalls.max / 1e6),
};

const station = { serverId: "none", callsPerSecond: Infinity, maxCalls: 1000, busy: () => 0 };
const pickMs = await medianMs(() => ledger.write((entry) => choose(entry, ledger, station)));
const progressMs = await medianMs(() => desk.campaigns.get(id));
stalls.reset();
const { counts } = await desk.campaigns.cancel(id);
const longestStallWhileCancelingMs = Math.round(stalls.max / 1e6);
console.log(JSON.stringify({ ...load, picked: counts.calling, pickMs, progressMs, longestStallWhileCancelingMs }));
await close();
