// `sealine serve` with the real models, over real sockets in real time.
import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { EmbeddedSpeech, Store, serve } from "#runtime";
import { SimulatedCarrier } from "#simulator";
import { isRunning, ServerProcess } from "../../scripts/bench/faults/server-process.ts";
import { Soak } from "../../scripts/bench/soak/soak.ts";
import { envOf } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

const PATIENT = { timeout: 60_000 };
const onLinux = test.runIf(process.platform === "linux");
const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

async function simulatedCarrier() {
  const carrier = await SimulatedCarrier.start(realClock());
  onTestFinished(() => carrier.close());
  return carrier;
}

const shop = () => folderWith({ "agent.md": markdown("name: Shop\ngreeting: Hello.\nrecording: true") });

onLinux("calls outlast a full disk, and after kill -9 a restart closes their logs", { timeout: 180_000 }, async () => {
  const [carrier, dataDir] = [await simulatedCarrier(), folderWith()];
  const server = await ServerProcess.start([shop()], dataDir, envOf(carrier));
  const store = await Store.open(dataDir);
  onTestFinished(() => Promise.all([server.kill(), store.close()]));
  const greeted = async () => {
    const farEnd = await carrier.dial(server.url);
    await expect.poll(() => farEnd.audibleAtMs.length, PATIENT).toBeGreaterThan(0);
    return farEnd;
  };
  const outcomes = async () => (await store.calls(5)).map(({ outcome }) => outcome);

  server.setDisk(false);
  const first = await greeted();
  first.hangUp();
  await greeted();
  expect(await outcomes()).toEqual([]);
  server.setDisk(true);
  await expect.poll(outcomes, PATIENT).toEqual([null, "caller_left"]);
  await greeted();
  await expect.poll(outcomes, PATIENT).toHaveLength(3);
  expect(readFileSync(server.logFile, "utf8")).toContain("Call started");

  const workers = server.workers();
  expect(workers.map(({ name }) => name)).toContain("voice");
  await server.kill();
  await expect.poll(() => workers.filter(({ pid }) => isRunning(pid)), PATIENT).toEqual([]);
  await server.restart();
  await expect.poll(outcomes, PATIENT).toEqual(["failed", "failed", "caller_left"]);

  // A server that is asked to stop waits for its database.
  server.setDisk(false);
  const last = await greeted();
  last.hangUp();
  await last.ended;
  const stopped = server.kill("SIGTERM");
  await expect.poll(async () => (await fetch(`${server.url}/healthz`)).status, PATIENT).toBe(503);
  server.setDisk(true);
  expect([await stopped, (await outcomes())[0]]).toEqual([0, "caller_left"]);
});

test("a server with too many logs waiting for its database takes no call until they are stored", async () => {
  const [carrier, dataDir] = [await simulatedCarrier(), folderWith()];
  const service = await serve({ agents: [shop()], dataDir, env: envOf(carrier), speech, host: "127.0.0.1", port: 0 });
  onTestFinished(() => service.close());
  await sql`alter table calls rename to away`.execute(service.store.db);
  expect((await carrier.ring(service.url)).streamUrl).toBeDefined();
  const writer = service.store.writer("c1", () => {});
  writer.append({ type: "partial", atMs: 0, text: "a".repeat(64e6) });
  expect((await carrier.ring(service.url)).streamUrl).toBeUndefined();
  await sql`alter table away rename to calls`.execute(service.store.db);
  await writer.flush();
  expect((await carrier.ring(service.url)).streamUrl).toBeDefined();
});

onLinux("FR-32: memory, handles and timers level off over one call, and over many", { timeout: 300_000 }, async () => {
  const soak = await Soak.start(folderWith(), speech);
  onTestFinished(() => soak.close());
  const looks = [];
  await soak.longCall(3, 27_000, async () => void looks.push(await soak.look()));
  for (let round = 0; round < 2; round++) {
    await soak.shortCalls(15);
    looks.push(await soak.look());
  }
  const [early, , late, some, more] = looks;
  const heldMb = ({ heapMb, buffersMb }) => heapMb + buffersMb;
  expect(soak.seen).toMatchObject({ ended: 31, faults: 0 });
  expect(late.replies).toBe(3);
  // Keeping every frame would take 1.7 MB and more, and each call that was kept 0.7 MB.
  expect(late.buffersMb - early.buffersMb).toBeLessThan(1.5);
  expect(heldMb(more) - heldMb(some)).toBeLessThan(3);
  expect(more).toMatchObject({ callsHeld: 0, timers: some.timers });
  expect(more.handles).toBeLessThan(some.handles + 10);
});
