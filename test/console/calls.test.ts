// Calls made from a real browser, with the real speech models.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { concat, readAudio, writeWav } from "#audio";
import { realClock } from "#core";
import { EmbeddedSpeech, loadAgent, loadScenarios, say, serve, serveApi } from "#runtime";
import { simulatedNetwork } from "../../packages/runtime/simulated-network.ts";
import { browserTest, consolePages } from "../support/browser.ts";
import { folderWith, markdown } from "../support/folders.ts";

const scratch = mkdtempSync(join(tmpdir(), "sealine-test-"));
const microphone = join(scratch, "microphone.wav");
const speech = new EmbeddedSpeech();
afterAll(() => speech.close().then(() => rmSync(scratch, { recursive: true })));
const open = consolePages([
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-audio-capture=${microphone}`,
]);

async function served(agent, env = {}) {
  const dataDir = folderWith();
  const service = await serve({ agents: [agent], host: "127.0.0.1", port: 0, dataDir, env, speech });
  const api = await serveApi(service, { port: 0, dataDir, env });
  onTestFinished(() => service.close().then(api.close));
  return { service, api };
}

browserTest("a spoken call is answered, and its timeline then plays it and makes a scenario of it", async () => {
  const { samples } = await say(await speech.voice(realClock(), "john"), "What are your opening hours?");
  // The browser repeats the file, so a question that a busy machine garbles is asked again.
  await writeWav(microphone, [concat([new Float32Array(6 * 8000), samples, new Float32Array(6 * 8000)])], 8000);
  const { api, service } = await served("examples/clinic");
  const page = await open(api, "talk");
  await page.getByRole("button", { name: "Start the call" }).click();
  const transcript = page.getByRole("region", { name: "Transcript" });
  await transcript
    .getByText(/opening hours/i)
    .first()
    .waitFor();
  await transcript.getByText("to the first word").first().waitFor();
  await transcript
    .getByText(/We are open Monday to Friday/)
    .first()
    .waitFor();
  await page.getByRole("button", { name: "7", exact: true }).click();
  await page.keyboard.press("#");
  await transcript.getByText("7", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Hang up" }).click();

  await page.getByText("Caller left", { exact: true }).waitFor();
  await page.locator(".lane.voice path[d^=M]").nth(1).waitFor();
  const [{ id }] = await service.store.calls(1);
  const ends = (await service.store.log(id)).filter(({ type }) => type === "utterance_end");
  expect(ends.some(({ cut, onset }) => !cut && onset?.roundTripMs !== undefined)).toBe(true);

  await transcript
    .getByText(/opening hours/i)
    .first()
    .click();
  const playhead = () => page.getByRole("slider", { name: "Playhead" }).getAttribute("aria-valuenow").then(Number);
  const askedAtMs = await playhead();
  const fetched = page.waitForResponse(/\/audio\?pass=/);
  await page.keyboard.press("Space");
  expect((await fetched).status()).toBe(206);
  await expect.poll(playhead, { timeout: 60_000 }).toBeGreaterThan(askedAtMs + 300);

  const download = (name) =>
    Promise.all([page.waitForEvent("download"), page.getByRole("button", { name, exact: true }).click()]);
  const channels = await readAudio(await (await download("Save audio"))[0].path(), 8000);
  const isLoud = (channel, fromMs, toMs) => channel.subarray(fromMs * 8, toMs * 8).some((value) => value > 0.05);
  expect(isLoud(channels[0], askedAtMs, askedAtMs + 1000)).toBe(true);
  expect(isLoud(channels[1], 0, askedAtMs)).toBe(true);

  await page.getByRole("button", { name: "Make a scenario" }).click();
  const text = readFileSync(await (await download("Save"))[0].path());
  const [{ value }] = await loadScenarios(folderWith({ "scenarios/made.yaml": text }), []);
  expect(value.steps.map((step) => step.say).join(" ")).toMatch(/opening hours/i);
});

browserTest("a call is placed, the agent's question is answered, and the call is hung up", async () => {
  const folder = folderWith({
    "agent.md": markdown("name: Ada\nnumbers: +1 415 555 0199\ndial: { onBehalfOf: Dana, hours: 00:00-24:00 }"),
    "companies/shop.yaml": `number: +1 415 555 0142
scenes:
  desk:
    person:
      - ask: Hello, this is Sam. How can I help you?
      - say: [Can I have the account number?, { pauseMs: 120000 }]`,
  });
  const network = await simulatedNetwork(await loadAgent(folder), { speech });
  onTestFinished(network.close);
  const { api, service } = await served(folder, network.env);
  network.connect(service.url);

  const page = await open(api, "tasks/new");
  await page.getByLabel("Number to call").fill("911");
  await page.getByLabel("What to get done").fill("Ask about the <b>bill</b>");
  await page.getByRole("button", { name: "Call", exact: true }).click();
  await page.getByRole("alert").getByText(/911/).waitFor();
  await page.getByLabel("Number to call").fill("(415) 555-0142");
  await page.getByRole("button", { name: "Call", exact: true }).click();
  await page.getByText("Ask about the <b>bill</b>").first().waitFor();

  await page.getByRole("link", { name: "Live 1 question" }).click();
  await page.getByLabel("Account number").fill("44718203");
  await page.getByRole("button", { name: "Answer" }).click();
  await page.getByRole("table").getByRole("link").click();
  await page
    .getByRole("region", { name: "Transcript" })
    .getByText(/44718203/)
    .first()
    .waitFor();
  await page.getByRole("button", { name: "Hang up" }).click();
  await page.getByText("Stopped", { exact: true }).waitFor();
  expect(await service.desk.tasks.list()).toHaveLength(1);
});
