// Times the console's pages in Chromium over 100,000 calls, from a cold load of the page to the frame that shows them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { percentile } from "#core";
import { openDesk, serveApi } from "#runtime";
import type { ApiParts } from "../../packages/runtime/api/routes.ts";
import { launch } from "../browser.ts";
import { seedLongCall, seedManyCalls } from "./seeded-calls.ts";

const SAMPLES = 5;

const dataDir = mkdtempSync(join(tmpdir(), "sealine-console-"));
process.on("exit", () => rmSync(dataDir, { recursive: true }));
const opened = await openDesk({ agents: [], dataDir, env: {} });
await seedManyCalls(opened.store);
const long = await seedLongCall(opened.store);
// None of these pages needs a server's parts.
const api = await serveApi({ ...opened, agents: [] } as unknown as ApiParts, { port: 0, dataDir, env: {} });
const browser = await launch();

/** Medians. The processor times are those of the page's main thread and of this process, which is the server. */
async function time(what: string, path: string, shown: string): Promise<void> {
  const runs: { ms: number; pageCpuMs: number; serverCpuMs: number }[] = [];
  while (runs.length < SAMPLES) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const tools = await page.context().newCDPSession(page);
    await tools.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.addInitScript(`globalThis.shown = new Promise((resolve) => requestAnimationFrame(function look() {
      if (document.querySelector(${JSON.stringify(shown)})) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    }))`);
    const before = process.cpuUsage();
    await page.goto(`${api.url}/#/${path}token=${api.token}`);
    const ms = Number(await page.evaluate("shown"));
    const { user, system } = process.cpuUsage(before);
    const { metrics } = await tools.send("Performance.getMetrics");
    const pageCpuMs = 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
    runs.push({ ms, pageCpuMs, serverCpuMs: (user + system) / 1000 });
    await page.close();
  }
  const medians = (["ms", "pageCpuMs", "serverCpuMs"] as const).map((key) => {
    const values = runs.map((run) => run[key]);
    return [key, Math.round(percentile(values, 0.5) ?? 0)];
  });
  console.log(JSON.stringify({ what, ...Object.fromEntries(medians) }));
}

await time("an hour-long call", `calls/${long}?`, "main:has(.said) .lane.voice path");
await time("the list", "calls?", "tbody tr");
await time("a search for a common word", "calls?q=refund&", "tbody tr");
await time("90 days of trends", "trends?days=90&", ".chart path");
await browser.close();
await api.close();
await opened.close();
