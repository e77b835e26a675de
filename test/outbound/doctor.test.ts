import { expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { checkServing } from "../../packages/runtime/doctor-serving.ts";
import { envOf } from "../support/command-line.ts";
import { emptyDatabase, HAS_POSTGRES, ownRedis } from "../support/databases.ts";
import { folderWith } from "../support/folders.ts";

async function findings(env, agents = []) {
  const found = {};
  for await (const { check, status, detail } of checkServing(agents, folderWith(), env))
    found[check] = `${status}: ${detail}`;
  return found;
}

test("with nothing set, nothing is a problem", async () => {
  expect(Object.values(await findings({})).map((text) => text.split(":")[0])).toEqual(["ok", "note", "note"]);
});

test("the account is tried, and nobody is rung", async () => {
  const carrier = await SimulatedCarrier.start(realClock());
  onTestFinished(() => carrier.close());
  const env = envOf(carrier);
  const placing = async (more, agents = []) => (await findings({ ...env, ...more }, agents))["Placing calls"];
  expect(await placing({})).toMatch(/^ok/);
  expect(await placing({}, [{ name: "Ada", numbers: [] }])).toMatch(/^note.*Ada needs --from/);
  expect(await placing({ TWILIO_AUTH_TOKEN: "wrong" })).toMatch(/^problem.*TWILIO_AUTH_TOKEN/);
  expect(await placing({ SEALINE_PUBLIC_URL: "" })).toMatch(/^problem.*SEALINE_PUBLIC_URL/);
  expect(carrier.rings).toEqual([]);
});

test.each([
  [{ TELNYX_API_KEY: "a" }, "Telnyx", /^problem.*TELNYX_PUBLIC_KEY must be/],
  [{ TELNYX_API_KEY: "a", TELNYX_PUBLIC_KEY: "a" }, "Telnyx", /^problem.*not a public key/],
  [{ REDIS_URL: "redis://a.example" }, "Redis", /^note.*DATABASE_URL/],
  [{ DATABASE_URL: "mysql://a.example" }, "Database", /^problem.*postgres:/],
  [{ SEALINE_WEBHOOK_URL: "https://a.example" }, "Webhooks", /^problem.*SEALINE_WEBHOOK_SECRET/],
  [{ SEALINE_CALLS_PER_SECOND: "fast" }, "Placing calls", /^problem.*above 0/],
])("%j is reported", async (env, check, text) => {
  expect((await findings(env))[check]).toMatch(text);
});

test.runIf(HAS_POSTGRES)("PostgreSQL and Redis are tried", async () => {
  const redis = await ownRedis();
  const env = { DATABASE_URL: (await emptyDatabase("PostgreSQL")).databaseUrl, REDIS_URL: redis.url };
  expect(await findings(env)).toMatchObject({
    Database: expect.stringContaining("PostgreSQL"),
    Redis: "ok: It answers.",
  });
  await redis.kill();
  expect((await findings(env)).Redis).toMatch(/^problem.*REDIS_URL/);
});
