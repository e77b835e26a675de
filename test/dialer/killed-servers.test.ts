// Two `sealine serve` processes with the real models, over real sockets in real time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { loadAgent } from "#runtime";
import { openDesk } from "../../packages/runtime/desk.ts";
import { emptyDatabase, freePort, HAS_POSTGRES, kill, ownRedis, printed } from "../support/databases.ts";
import { agentFolder, hangsUpAfter, twilio } from "./service.ts";
import { all, CAMPAIGN, rowsOf } from "./world.ts";

const SET_UP = HAS_POSTGRES ? "PostgreSQL" : "SQLite";
const ROWS = Number(process.env.ROWS ?? (HAS_POSTGRES ? 1000 : 100));
const CALLS_PER_SECOND = 50;
const PATIENT = { timeout: 1_200_000, interval: 50 };

/** Takes results, but refuses every twentieth. */
async function receiver() {
  const notices = [];
  let offered = 0;
  const server = createServer(async (request, response) => {
    const notice = await json(request).catch(() => undefined);
    const isTaken = notice && ++offered % 20 > 0;
    if (isTaken) notices.push(notice);
    response.writeHead(isTaken ? 204 : 503).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const env = {
    SEALINE_WEBHOOK_URL: `http://127.0.0.1:${server.address().port}`,
    SEALINE_WEBHOOK_SECRET: `whsec_${"A".repeat(32)}`,
  };
  return { notices, env };
}

async function serverProcess(folder, dataDir, env) {
  const port = await freePort();
  const args = ["serve", folder, "--host", "127.0.0.1", "--port", port, "--api-port", 0, "--data", dataDir];
  const server = {
    url: `http://127.0.0.1:${port}`,
    start() {
      const options = { cwd: dataDir, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] };
      server.child = spawn(process.execPath, [resolve("dist/apps/cli/main.js"), ...args], options);
      return printed(server.child, /Ready/);
    },
  };
  onTestFinished(() => kill(server.child));
  await server.start();
  return server;
}

test(`a campaign of ${ROWS} on ${SET_UP} outlives the killing of each server and of Redis`, PATIENT, async () => {
  const wasBusy = new Set();
  let keptSince;
  function whoIsAt(to) {
    if (to.endsWith("7") && !wasBusy.has(to)) return wasBusy.add(to) && "busy";
    return hangsUpAfter(200, () => keptSince !== undefined);
  }
  const faults = { lateMs: 1500, doubled: 0.1, lostResponses: 0.02 };
  const { carrier, ...account } = await twilio(realClock(), { whoIsAt, faults, callsPerSecond: CALLS_PER_SECOND });
  const { notices, ...webhook } = await receiver();
  const { dataDir, databaseUrl = "" } = await emptyDatabase(SET_UP);
  const redis = HAS_POSTGRES ? await ownRedis() : undefined;
  const env = {
    ...{ ...account.env, ...webhook.env, DATABASE_URL: databaseUrl, REDIS_URL: redis?.url ?? "", SEALINE_MODEL: "" },
    ...{ SEALINE_CALLS_PER_SECOND: String(CALLS_PER_SECOND), SEALINE_MAX_CALLS: "20", SEALINE_SERVER_URL: "" },
  };
  const folder = agentFolder();
  const servers = await Promise.all([serverProcess(folder, dataDir, env), serverProcess(folder, dataDir, env)]);
  carrier.servers = servers.map(({ url }) => url);
  const { desk, store, close } = await openDesk({ agents: [await loadAgent(folder)], dataDir, env });
  onTestFinished(close);

  const rows = rowsOf(ROWS);
  const startedMs = performance.now();
  const input = { ...CAMPAIGN, maxLiveCalls: 100, retryAfterMs: { busy: 1000, interrupted: 1000 } };
  const { id } = await desk.campaigns.create(input, rows);
  const rung = (share) => expect.poll(() => carrier.rings.length, PATIENT).toBeGreaterThan(share * ROWS);
  for (const [index, server] of servers.entries()) {
    await rung(0.1 + 0.25 * index);
    // Callees stay on the line until this server has a call to lose.
    keptSince = new Date().toISOString();
    const calls = store.db.selectFrom("calls").innerJoin("servers", "servers.id", "server_id").select("calls.id");
    const live = calls.where("url", "=", server.url).where("started_at", ">", keptSince).where("outcome", "is", null);
    await expect.poll(() => live.execute(), PATIENT).not.toEqual([]);
    await kill(server.child);
    keptSince = undefined;
    const restarted = server.start();
    // The other server carries on, but must not finish the list before its own turn comes.
    await Promise.race([restarted, rung(0.35 + 0.25 * index)]);
    await desk.campaigns.pause(id);
    await restarted;
    await desk.campaigns.resume(id);
    if (index === 0) await redis?.kill();
  }
  await redis?.start();
  await expect.poll(async () => (await desk.campaigns.get(id)).status, PATIENT).toBe("finished");
  await expect.poll(() => desk.outbox.list({ limit: 1 }), PATIENT).toEqual([]);

  const { rings } = carrier;
  const tasks = await all(desk.campaigns.results(id));
  const attempts = await store.db.selectFrom("attempts").selectAll().orderBy("started_ms").execute();
  expect(new Set(rings.map(({ to }) => to))).toEqual(new Set(rows.map(({ to }) => to)));
  expect(rings.map(({ attemptId, callSid }) => `${attemptId} ${callSid}`).sort()).toEqual(
    attempts.map((attempt) => `${attempt.id} ${attempt.carrier_id}`).sort(),
  );
  const gapsMs = attempts.slice(1).map((attempt, index) => attempt.started_ms - attempts[index].started_ms);
  expect(Math.min(...gapsMs)).toBeGreaterThanOrEqual(1000 / CALLS_PER_SECOND);
  const retried = tasks.flatMap(({ calls }) => calls.slice(0, -1).map(({ result }) => result));
  expect(new Set(retried)).toEqual(new Set(["busy", "interrupted"]));

  const results = new Map(notices.filter(({ type }) => type === "task.settled").map((each) => [each.id, each.data]));
  expect([...results.values()].sort((a, b) => a.line - b.line)).toEqual(tasks);
  expect((await store.calls(5 * ROWS)).filter(({ outcome }) => !outcome)).toEqual([]);
  expect(carrier.violations).toEqual([]);
  console.log({
    ...(await desk.campaigns.get(id)).counts,
    rings: rings.length,
    interruptedAndRetried: retried.filter((result) => result === "interrupted").length,
    sentTwice: notices.length - results.size - 1,
    lostReports: carrier.lostReports,
    largestQueue: carrier.largestQueue,
    seconds: Math.round((performance.now() - startedMs) / 1000),
  });

  await Promise.all(servers.map(({ child }) => kill(child, "SIGTERM")));
  expect(servers.map(({ child }) => child.exitCode)).toEqual([0, 0]);
  expect(await desk.isServed("Ada")).toBe(false);
});
