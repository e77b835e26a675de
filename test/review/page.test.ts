import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { loadAgent, openDesk, serveApi } from "#runtime";
import { browserTest, consolePages } from "../support/browser.ts";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { keep } from "./stored-calls.ts";

const MARKUP = "<img/src=x/onerror=alert(1)><marquee>refund</marquee>";

const open = consolePages();

/** A server with one call, in which the agent had nothing for the caller's words. */
async function started() {
  const dataDir = folderWith({ "agent.md": markdown("name: Test") });
  const agents = [await loadAgent(dataDir)];
  const parts = await openDesk({ agents, dataDir, env: {} });
  const api = await serveApi({ ...parts, agents }, { port: 0, dataDir, env: {} });
  onTestFinished(() => api.close().then(parts.close));
  const call = await answeredCall({ script: [{ say: "Sorry, I can't help with that." }] });
  await call.say(`I want a ${MARKUP}.`);
  await call.wait(3000);
  await call.untilQuiet();
  call.call.closed();
  await keep(parts.store, call.call.log);
  return { api, atMs: call.events("commit")[0].atMs };
}

test("the API gives each agent's causes, within the times that are asked for", async () => {
  const { api, atMs } = await started();
  const get = (query) =>
    fetch(`${api.url}/api/diagnoses${query}`, { headers: { authorization: `Bearer ${api.token}` } });
  expect(await (await get("")).json()).toMatchObject([
    { agent: "Test", calls: 1, diagnoses: [{ cause: "missing_skill", sightings: [{ callId: "c1", atMs }] }] },
  ]);
  expect(await (await get("?since=2027-03-01T10:00:00-08:00")).json()).toMatchObject([{ calls: 0, diagnoses: [] }]);
  expect(await (await get("?agent=Tess")).text()).toContain("Did you mean");
});

browserTest(
  "the page keeps a caller's words as text, gives the scenario, and opens the call at its fault",
  async () => {
    const { api, atMs } = await started();
    const page = await open(api, "diagnoses");
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await page.getByRole("button", { name: "Show the scenario" }).click();
    expect(await page.locator("main img, marquee").count()).toBe(0);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain("neverFinds");
    await page.getByRole("button", { name: "Close" }).click();

    await page.locator(".example a").click();
    const playhead = page.getByRole("slider", { name: "Playhead" });
    await expect.poll(async () => Number(await playhead.getAttribute("aria-valuenow"))).toBe(atMs);
  },
);
