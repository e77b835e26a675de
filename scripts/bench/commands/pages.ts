import type { Api } from "#runtime";
import { launch } from "../../browser.ts";
import type { Inputs } from "./inputs.ts";
import type { Recorder } from "./table.ts";

/** From a cold load in Chromium to the frame in which nothing is loading. The processor time is the page's main thread's. */
export async function timePages(api: Api, inputs: Inputs, record: Recorder): Promise<void> {
  const { callId, taskId, campaignId, cardId } = inputs;
  const ids: Record<string, string> = { CALL: callId, TASK: taskId, CAMPAIGN: campaignId, CARD: cardId };
  const browser = await launch();

  async function measure(path: string, shown: string) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const tools = await page.context().newCDPSession(page);
    await tools.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.addInitScript(`globalThis.shown = new Promise((resolve, reject) => requestAnimationFrame(function look() {
      const problem = document.querySelector(".problem");
      if (problem) reject(new Error(problem.textContent));
      else if (!document.querySelector(${JSON.stringify(shown)})) requestAnimationFrame(look);
      else setTimeout(() => resolve(performance.now()));
    }))`);
    const address = path.replace(/[A-Z]+/, (name) => ids[name] ?? name);
    await page.goto(`${api.url}/#/${address}${path.includes("?") ? "&" : "?"}token=${api.token}`);
    const ms = Number(await page.evaluate("shown"));
    const { metrics } = await tools.send("Performance.getMetrics");
    await page.close();
    return { ms, cpuMs: 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN) };
  }

  // The browser's own start is no part of the first page.
  await measure("live", "main h1");
  for (const path of [
    ...["calls", "calls?q=refund", "calls/CALL", "live", "talk", "trends?days=90", "diagnoses"],
    ...["tasks", "tasks/new", "tasks/TASK", "campaigns", "campaigns/CAMPAIGN", "learning", "learning/CARD"],
  ]) {
    const shown = path === "calls/CALL" ? "main:has(.said) .lane.voice path" : "main:has(h1):not(:has(.loading))";
    await record(`The page ${path}`, () => measure(path, shown), { once: true });
  }
  await browser.close();
}
