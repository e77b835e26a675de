// Simulates a call of examples/mobile in real time, and saves the console's view of it as docs/console.png.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EmbeddedSpeech, loadScenarios, modelsDirOf, serve, serveApi, simulate } from "#runtime";
import { launch } from "./browser.ts";

const AGENT = "examples/mobile";

const dataDir = await mkdtemp(join(tmpdir(), "sealine-"));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const service = await serve({ agents: [AGENT], host: "127.0.0.1", port: 0, env: {}, dataDir, speech });
const api = await serveApi(service, { port: 0, env: {}, dataDir });
try {
  for (const scenario of await loadScenarios(AGENT, ["change-plan"])) {
    const { failures } = await simulate(AGENT, scenario, { speech, store: service.store, env: {}, realTime: true });
    if (failures.length > 0) throw new Error(failures.join("\n"));
  }
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1400, height: 930 }, locale: "en-US" });
  await page.goto(`${api.url}/#/calls?token=${api.token}`);
  await page.getByRole("table").getByRole("link").click();
  await page.locator(".lane.voice").first().waitFor();
  await page.getByRole("region", { name: "Transcript" }).getByText("to the first word").first().click();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "docs/console.png" });
  await browser.close();
} finally {
  await Promise.all([service.close(), api.close(), speech.close()]);
  await rm(dataDir, { recursive: true });
}
