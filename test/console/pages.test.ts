// The console in a real browser, over a real database of calls that were made beforehand.
import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { loadAgent, openDesk, serveApi } from "#runtime";
import { seedCalls, seedLongCall } from "../../scripts/bench/seeded-calls.ts";
import { browserTest, consolePages } from "../support/browser.ts";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

const MARKUP = "<img/src=x/onerror=alert(1)><marquee>hi</marquee>";
const SLOW = { timeout: 60_000 };

const open = consolePages();

async function started() {
  const dataDir = folderWith({ "agent.md": markdown("name: Ada\nnumbers: +1 415 555 0199") });
  const agents = [await loadAgent(dataDir)];
  const parts = await openDesk({ agents, dataDir, env: {} });
  const api = await serveApi({ ...parts, agents }, { port: 0, dataDir, env: {} });
  onTestFinished(() => api.close().then(parts.close));
  return { ...parts, api };
}

/** Runs a call at text level, and stores it as a server would have. */
async function storedCall(store, options, words, { from = "+14155550123", isLive = false } = {}) {
  const call = await answeredCall(options);
  await call.say(words);
  await call.untilQuiet();
  if (!isLive) call.call.closed();
  const [start, ...rest] = call.call.log;
  const writer = store.writer("c1", (error) => expect.unreachable(error), { serverId: "test" });
  for (const event of [{ ...start, from, startedAt: new Date().toISOString() }, ...rest]) writer.append(event);
  await writer.flush();
  return { call, writer };
}

const transcriptOf = (page) => page.getByRole("region", { name: "Transcript" });
const playheadOf = (page) => page.getByRole("slider", { name: "Playhead" }).getAttribute("aria-valuenow").then(Number);

browserTest("the link signs in and leaves no token in the address; a wrong token is asked for again", async () => {
  const { api } = await started();
  const page = await open({ ...api, token: "not-the-token-at-all" }, "calls");
  await page.getByLabel("Token").fill("still not it");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("not this server's token").waitFor();
  await page.goto(`${api.url}/#/calls?token=${api.token}`);
  await page.getByText("No calls yet").waitFor();
  expect(page.url()).toBe(`${api.url}/#/calls`);
  await page.goto(`${api.url}/#/calls/nope`);
  await page.getByRole("alert").getByText("There is no call nope.").waitFor();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.reload();
  await page.getByLabel("Token").fill(` ${api.token} `);
  await page.keyboard.press("Enter");
  await page.getByRole("navigation").waitFor();
});

browserTest("callers' words stay text on every page", async () => {
  const { api, store, desk } = await started();
  const script = [
    { afterTool: "look", say: "Fine." },
    { say: "<thought>Odd.</thought>", call: { name: "look", args: { [MARKUP]: MARKUP } } },
  ];
  const tools = { look: { readOnly: true, run: () => [{ a: MARKUP }, { a: MARKUP }] } };
  const { call, writer } = await storedCall(store, { script, tools }, `I said ${MARKUP}`, {
    from: MARKUP,
    isLive: true,
  });
  const errand = { agent: "Ada", goal: MARKUP, facts: { note: MARKUP } };
  const task = await desk.tasks.create({ ...errand, to: "+14155550100" });
  const rows = [{ line: 2, to: "+14155550101", facts: {} }];
  const campaign = await desk.campaigns.create({ ...errand, name: MARKUP, consent: "By letter" }, rows);

  const page = await open(api, "live");
  async function expectText(within = page.getByRole("main")) {
    await within.getByText(MARKUP).first().waitFor();
    expect(await page.locator("main img, marquee").count()).toBe(0);
  }
  for (const path of ["live", "calls?q=said", "tasks", `tasks/${task.id}`, "campaigns", `campaigns/${campaign.id}`]) {
    await page.goto(`${api.url}/#/${path}`);
    await page.locator(`nav [aria-current][href="#/${path.split(/\W/)[0]}"]`).waitFor();
    await expectText();
  }
  await page.goto(`${api.url}/#/calls/c1`);
  await expectText(page.getByRole("region", { name: "Timeline" }));
  await expectText(transcriptOf(page));
  await transcriptOf(page).getByText(/^look/).first().click();
  await expectText(page.getByRole("region", { name: "Selection" }).getByRole("table"));
  await transcriptOf(page)
    .getByText(/^Request/)
    .last()
    .click();
  await expectText(page.getByRole("dialog"));
  await page.keyboard.press("Escape");

  call.call.closed();
  writer.append(call.call.log.at(-1));
  await page.getByRole("button", { name: "Make a scenario" }).click();
  await expectText(page.getByRole("dialog"));
});

browserTest("tools' results are laid out by their shape, and a call with no recording plays by keyboard", async () => {
  const { api, store } = await started();
  const results = {
    rows: Array.from({ length: 5000 }, (_, row) => ({ row, city: `City ${row}` })),
    essay: `${"word ".repeat(20_000)}end`,
    nothing: { list: [], text: "", missing: null },
    deep: JSON.stringify({ a: { b: { c: { d: "bottom" } } } }),
  };
  const names = [...Object.keys(results), "broken"];
  const run = (name) => () => results[name] ?? Promise.reject(new Error("The database is down."));
  const tools = Object.fromEntries(names.map((name) => [name, { readOnly: true, run: run(name) }]));
  const script = [
    { afterTool: "broken", say: "Done." },
    ...names.map((name, place) => ({ afterTool: names[place - 1], call: { name } })).reverse(),
  ];
  await storedCall(store, { script, tools, fillers: false }, "look it all up please");

  const page = await open(api, "calls/c1");
  const selection = page.getByRole("region", { name: "Selection" });
  const pick = (name) => transcriptOf(page).getByText(`${name}()`).first().click();
  await pick("rows");
  expect(await selection.getByRole("row").allInnerTexts()).toHaveLength(9);
  await selection.getByRole("button", { name: "Show more of 5,000 items" }).click();
  await selection.getByRole("cell", { name: "City 79" }).waitFor();
  await pick("essay");
  expect((await selection.innerText()).length).toBeLessThan(1000);
  await pick("nothing");
  expect(await selection.locator("dd").allInnerTexts()).toEqual(["empty list", "empty text", "null"]);
  await pick("deep");
  await selection.getByRole("button", { name: "d: bottom" }).click();
  await selection.getByRole("definition").getByText("bottom", { exact: true }).waitFor();
  await page.keyboard.press("ArrowDown");
  await selection.getByRole("alert").getByText("The database is down.").waitFor();

  await page.keyboard.press("Escape");
  await page.getByText("No recording").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  await expect.poll(() => playheadOf(page), SLOW).toBeGreaterThan(200);
});

browserTest("of an hour-long call only what is in view is drawn, wherever that is", async () => {
  const { api, store } = await started();
  const page = await open(api, `calls/${await seedLongCall(store)}?at=1800000`);
  const elements = () => page.locator("main *").count();
  await page.locator(".lane.voice path[d^=M]").nth(1).waitFor();
  await page.locator(".ruler").getByText("30:00").waitFor();
  await transcriptOf(page).locator('[aria-current="true"]').getByText("29:5").waitFor();
  expect(await elements()).toBeLessThan(2000);

  await page.getByRole("button", { name: "Show the whole call" }).click();
  await page.locator(".ruler").getByText("50:00").waitFor();
  expect(await elements()).toBeLessThan(2000);
  const { x, y } = await page.locator(".ruler").getByText("40:00").boundingBox();
  await page.mouse.click(x + 1, y + 5);
  expect(Math.abs((await playheadOf(page)) - 2_400_000)).toBeLessThan(10_000);
});

browserTest("calls are paged and searched, their figures are charted, and a campaign is paused", async () => {
  const { api, store, desk } = await started();
  await seedCalls(store, 60, 2);
  const page = await open(api, "calls");
  const links = () => page.getByRole("table").getByRole("link").count();
  await expect.poll(links, SLOW).toBe(50);
  await page.getByRole("link", { name: "Older" }).click();
  await expect.poll(links, SLOW).toBe(10);
  await page.getByLabel("Search calls").fill("seed7");
  await expect.poll(links, SLOW).toBe(1);
  await page.getByLabel("Search calls").fill("zebra");
  await page.getByText("No call matches").waitFor();

  await page.getByRole("link", { name: "Trends" }).click();
  await page.getByLabel("Days").selectOption("7");
  await page.getByRole("definition").getByText("60", { exact: true }).waitFor();
  const chart = page.getByRole("slider", { name: "Wait for a reply" });
  await chart.press("ArrowLeft");
  expect(await chart.getAttribute("aria-valuetext")).toMatch(/Median \d+ ms, 95th percentile \d/);

  const input = { agent: "Ada", goal: "Remind them", consent: "By letter" };
  const { id } = await desk.campaigns.create(input, [{ line: 2, to: "+14155550101", facts: {} }]);
  await page.goto(`${api.url}/#/campaigns/${id}`);
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Resume" }).waitFor();
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByText("Save results").click()]);
  expect(readFileSync(await saved.path(), "utf8")).toContain("+14155550101");
});
