// Calls with the real models, through the real carrier routes.
import { pino } from "pino";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { EmbeddedSpeech, loadScenarios, readRecording, Store, say, serve, serveApi, simulate } from "#runtime";
import { SimulatedCarrier } from "#simulator";
import { apiClient } from "../support/api-client.ts";
import { envOf } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const PATIENT = { timeout: 60_000 };
const energyOf = (samples) => samples.reduce((sum, sample) => sum + sample ** 2, 0);

test("a call is announced, recorded, hung up politely and logged by its id, and a deleted one is ended", async () => {
  const clock = realClock();
  const carrier = await SimulatedCarrier.start(clock);
  const dataDir = folderWith({
    "agent.md": markdown("name: Shop\ngreeting: Hello.\nrecording: true\nphrases: { apology: Goodbye now. }"),
    "tools.js": 'export default {}; export function onCallStart() { throw new Error("no such customer"); }',
  });
  const lines = [];
  const logger = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  const env = envOf(carrier);
  const service = await serve({ agents: [dataDir], dataDir, env, speech, logger, host: "127.0.0.1", port: 0 });
  const api = await serveApi(service, { port: 0, dataDir, env });
  onTestFinished(() => Promise.all([service.close(), api.close(), carrier.close()]));
  const send = apiClient(api.url, api.token);
  const words = (await say(await speech.voice(clock, "john"), "I have a question about my order.")).samples;
  const live = async () => (await send("GET /calls?live=true")).body;
  lines.length = 0;

  const farEnd = await carrier.dial(service.url, { from: "+12125550142" });
  await expect.poll(live, PATIENT).toHaveLength(1);
  const [{ id }] = await live();
  const heard = async () => (await service.store.log(id)).flatMap((event) => event.heard || []);
  await expect.poll(heard, PATIENT).toEqual(["This call is recorded.", "Hello."]);
  await farEnd.speak(words);
  await expect.poll(async () => (await send("GET /calls?q=question")).body, PATIENT).toHaveLength(1);
  expect((await send(`POST /calls/${id}/hang-up`)).status).toBe(202);
  expect(await farEnd.ended).toEqual({ verb: "Hangup" });
  await expect.poll(live, PATIENT).toEqual([]);

  expect((await heard()).at(-1)).toBe("Goodbye now.");
  expect(await service.store.call(id)).toMatchObject({ outcome: "stopped", recorded: true });
  // Timing on a busy machine is not to be trusted, but each side's sound must all be there, and no more.
  const recorded = await readRecording(service.store, id);
  for (const channel of [0, 1])
    expect(energyOf(recorded[channel]) / energyOf(farEnd.recording[channel])).toBeCloseTo(1, 0);
  expect(lines.map(({ callId, msg }) => [callId, msg])).toEqual(
    ["onCallStart failed: no such customer", "Call started", "Hanging up, as an operator asked", "Call ended"].map(
      (msg) => [id, msg],
    ),
  );

  const broken = await carrier.dial(service.url, { from: "+12125550142" });
  await expect.poll(live, PATIENT).toHaveLength(1);
  const [{ id: brokenId }] = await live();
  broken.inject("not JSON");
  await expect.poll(live, PATIENT).toEqual([]);
  expect(lines.find(({ msg }) => msg.startsWith("Bad frame"))).toMatchObject({ callId: brokenId });
  expect(lines.filter(({ callId }) => !callId)).toEqual([]);

  const again = await carrier.dial(service.url, { from: "+12125550142" });
  await expect.poll(live, PATIENT).toHaveLength(1);
  expect((await send("DELETE /people/+12125550142")).body).toMatchObject({ calls: 3, recordings: 3 });
  expect(await again.ended).toEqual({ verb: "Hangup" });
  await expect.poll(() => lines.at(-1).msg, PATIENT).toBe("Call ended");
  expect((await send("GET /calls")).body).toEqual([]);
  expect((await send("GET /webhooks")).body).toEqual([]);
});

/** The shift, in milliseconds, at which one stretch of loudness best matches another. */
function shiftOf(recorded, truth, fromMs, toMs) {
  const loudnessAt = (samples, ms) => Math.sqrt(energyOf(samples.subarray(ms * 8, ms * 8 + 80)));
  const matchAt = (shiftMs) => {
    let sum = 0;
    for (let ms = fromMs; ms < toMs; ms += 10) sum += loudnessAt(recorded, ms + shiftMs) * loudnessAt(truth, ms);
    return sum;
  };
  const shifts = Array.from({ length: 201 }, (_, step) => 10 * step - 1000);
  const matches = shifts.map(matchAt);
  return shifts[matches.indexOf(Math.max(...matches))];
}

test("after keys have reopened the stream, both channels are still where the far end had them", async () => {
  const folder = folderWith({
    "agent.md": markdown("name: Helper\ndial: { onBehalfOf: Dana Lee, countries: US }"),
    "companies/acme.yaml": `number: +1 415 555 0142
scenes:
  main: { menu: "For sales, press one. For billing, press two.", keys: { 2: desk } }
  desk: { person: [{ ask: "Hello, how can I help you?" }, { say: "I cannot help with that. Goodbye." }] }`,
    "scenarios/a.yaml": "company: acme\nerrand: { goal: Ask about my bill }\nexpect: { keys: [2] }",
  });
  const store = await Store.open(folder);
  onTestFinished(() => store.close());
  const [scenario] = await loadScenarios(folder, ["a"]);
  const { failures, log, recording } = await simulate(folder, scenario, { speech, store, env: {} });
  expect(failures).toEqual([]);
  const recorded = await readRecording(store, log[0].callId);
  const [pressedMs, endMs] = [log.find(({ type }) => type === "pressed").atMs, log.at(-1).atMs];
  const shifts = [
    shiftOf(recorded[0], recording[0], 0, pressedMs),
    ...[0, 1].map((channel) => shiftOf(recorded[channel], recording[channel], pressedMs, endMs)),
  ];
  expect(recorded[0]).toHaveLength(endMs * 8);
  expect(Math.max(...shifts.map(Math.abs)), `${shifts}`).toBeLessThanOrEqual(40);
});
