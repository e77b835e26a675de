// One real call, with the real models, through the server and its API.
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { EmbeddedSpeech, readRecording, say, serve, serveApi } from "#runtime";
import { SimulatedCarrier } from "#simulator";
import { apiClient } from "../support/api-client.ts";
import { envOf } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

const PATIENT = { timeout: 60_000 };
const energyOf = (samples) => samples.reduce((sum, sample) => sum + sample ** 2, 0);

test("a call is announced, recorded, hung up politely and logged by its id, and a deleted one is ended", async () => {
  const clock = realClock();
  const speech = new EmbeddedSpeech();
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
  onTestFinished(() => Promise.all([service.close(), api.close(), carrier.close()]).then(() => speech.close()));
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
