// Each interface, as a process of its own, against the simulated carrier.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse } from "csv-parse/sync";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { apiClient } from "../support/api-client.ts";
import { ENV, envOf, MAIN, sealine } from "../support/command-line.ts";
import { COMPANY } from "../support/company.ts";
import { emptyDatabase, HAS_POSTGRES, ownRedis } from "../support/databases.ts";
import { folderWith, markdown } from "../support/folders.ts";

const SLOW = { timeout: 50_000 };
const STAYS_ON = "+14155550111";

async function listening(handler = undefined) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: server.address().port };
}

/** Everyone answers, and hangs up soon after reaching the agent, but for one number that stays on the line. */
async function world({ files = {}, env = {}, dial = "{ hours: 00:00-24:00 }" } = {}) {
  const carrier = await SimulatedCarrier.start(realClock(), {
    callsPerSecond: 100,
    whoIsAt: (to) => ({
      afterMs: 0,
      answer(farEnd) {
        let linkedFrames = 0;
        if (to !== STAYS_ON) farEnd.on("audio", () => farEnd.link && ++linkedFrames === 10 && farEnd.hangUp());
      },
    }),
  });
  onTestFinished(() => carrier.close());
  const { server, port } = await listening();
  await once(server.close(), "close");
  carrier.servers = [`http://127.0.0.1:${port}`];
  const variables = { ...envOf(carrier), SEALINE_CALLS_PER_SECOND: 20, ...env };
  const cwd = folderWith({
    "a/agent.md": markdown(`name: Ada\ngreeting: Hello.\nnumbers: +14155550199\ndial: ${dial}`),
    ".env": Object.entries(variables)
      .map((entry) => entry.join("="))
      .join("\n"),
    ...files,
  });
  const rung = () => carrier.rings.map(({ to }) => to);
  return { carrier, cwd, rung, address: ["--port", String(port), "--host", "127.0.0.1"] };
}

/** PostgreSQL and Redis where there are any. The other tests here keep to SQLite. */
async function sharedStorage() {
  if (!HAS_POSTGRES) return {};
  return { DATABASE_URL: (await emptyDatabase("PostgreSQL")).databaseUrl, REDIS_URL: (await ownRedis()).url };
}

test("a campaign rings each number once, through a dry run, Ctrl-C and a corrected list", async () => {
  const numbers = [0, 1, 2, 3, 4, 5].map((last) => `+1415555010${last}`);
  const list = `Name;Phone;Consent\n${numbers.map((number) => `=Bo;${number};yes`).join("\n")}\nCy;1,21256E+10;yes\n`;
  const { cwd, rung, address } = await world({ files: { "list.csv": list }, env: await sharedStorage() });
  const campaign = (...more) =>
    sealine(cwd, ["campaign", "a", "list.csv", ...address, "--task", "Ask", "--live", "1", ...more]);
  await sealine(cwd, ["do-not-call", "add", "415 555 0105", "--country", "us"]);

  expect((await campaign("--dry-run")).stdout).toMatch(
    /^list.csv:8: .*spreadsheet.*6 to call, 1 bad.*1 are on the do/s,
  );
  expect(rung()).toEqual([]);

  const first = campaign();
  await expect.poll(rung, SLOW).not.toEqual([]);
  first.child.kill("SIGINT");
  expect(await first).toMatchObject({ code: 130, stderr: expect.stringContaining("same command") });
  expect(rung().length).toBeLessThan(5);

  const second = await campaign("--json");
  expect(second.lines().at(-1)).toMatchObject({ type: "result", status: "finished", total: 6, counts: { blocked: 1 } });
  expect(rung()).toEqual(numbers.slice(0, 5));

  writeFileSync(join(cwd, "list.csv"), list.replace("1,21256E+10", "212 555 0100"));
  expect(await campaign()).toMatchObject({ code: 0, stdout: expect.stringContaining("5 are left out") });
  expect(rung()).toEqual([...numbers.slice(0, 5), "+12125550100"]);
  expect(parse(readFileSync(join(cwd, "list.results.csv")), { bom: true, columns: true })).toMatchObject([
    ...numbers.map((number, index) => ({ phone: `'${number}`, name: "'=Bo", calls: index < 5 ? "1" : "0" })),
    { phone: "'+12125550100", name: "Cy", calls: "1" },
  ]);

  writeFileSync(join(cwd, "renamed.csv"), list);
  const renamed = await sealine(cwd, ["campaign", "a", "renamed.csv", "--task", "Ask", "--dry-run", "--json"]);
  expect(renamed.lines().at(-1)).toEqual({ type: "dry_run", doNotCall: 1, rungBefore: 5 });
}, 300_000);

test("a server takes work from the API and the command line, and posts signed results until they are taken", async () => {
  const secret = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
  const posts = [];
  const receiver = await listening(async (request, response) => {
    const count = posts.push(new Webhook(secret).verify(await text(request), request.headers));
    response.writeHead(count === 1 ? 500 : 204).end();
  });
  onTestFinished(() => receiver.server.close());
  const env = { SEALINE_WEBHOOK_URL: `http://127.0.0.1:${receiver.port}`, SEALINE_WEBHOOK_SECRET: secret };
  const { carrier, cwd, rung, address } = await world({ env: { ...env, ...(await sharedStorage()) }, dial: "{}" });
  const server = sealine(cwd, ["serve", "a", ...address, "--api-port", "0"]);
  const logged = {};
  createInterface({ input: server.child.stdout }).on("line", (line) => Object.assign(logged, JSON.parse(line)));
  await expect.poll(() => logged.url, SLOW).toBeDefined();
  const token = readFileSync(join(cwd, ".sealine/api-token"), "utf8").trim();
  const send = apiClient(logged.apiUrl, token);
  expect((await apiClient(logged.url, token)("GET /tasks")).status).toBe(404);

  const task = { to: "4155550100", goal: "Ask about the bill", facts: { pin: "73915" }, maxCalls: 1 };
  const { id } = (await send("POST /tasks", task)).body;
  expect((await send(`GET /tasks/${id}/events`)).body).toMatch(/event: event\n.*"call_start".*"status":"dropped"/s);
  await expect
    .poll(async () => (await send("GET /webhooks")).body, SLOW)
    .toMatchObject([{ lastError: expect.stringContaining("500") }]);
  await send(`POST /webhooks/${posts[0].id}/retry`);
  await expect.poll(() => posts[1], SLOW).toEqual(posts[0]);
  expect(posts[0]).toMatchObject({ type: "task.settled", data: { id, secrets: ["pin"] } });
  expect(JSON.stringify(posts)).not.toMatch(/\b73915\b/);

  const caller = await carrier.dial(logged.url, { to: "+14155550199" });
  const inbound = async () => (await send(`GET /calls/${(await send("GET /calls?limit=1")).body[0].id}`)).body;
  await expect.poll(inbound, SLOW).toMatchObject({ taskId: null, transcript: [{ role: "agent", text: "Hello." }] });
  caller.hangUp();
  await expect.poll(() => posts[2], SLOW).toMatchObject({ type: "call.ended", data: { id: (await inbound()).id } });

  const call = sealine(cwd, ["call", "a", STAYS_ON, "--task", "Ask about the bill", ...address]);
  await expect.poll(() => carrier.rings[1]?.status, SLOW).toBe("in-progress");
  call.child.kill("SIGINT");
  expect(await call).toMatchObject({
    code: 130,
    stdout: expect.stringMatching(/Accepts +no offer.*canceled.*sealine resume a /s),
  });
  await expect.poll(() => carrier.rings[1].status, SLOW).toBe("completed");

  // A campaign waits for the daytime of a zone in which it is now about two in the morning.
  const hoursAhead = ((2 - new Date().getUTCHours() + 36) % 24) - 12;
  const zone = `Etc/GMT${hoursAhead > 0 ? "-" : "+"}${Math.abs(hoursAhead)}`;
  writeFileSync(join(cwd, "list.csv"), `phone,consent,timezone,task\n4155550101,yes,${zone},Ask`);
  let nextCallAt;
  for await (const line of createInterface(sealine(cwd, ["campaign", "a", "list.csv", "--json"]).child.stdout)) {
    nextCallAt = JSON.parse(line).nextCallAt;
    if (nextCallAt) break;
  }
  expect(new Date(nextCallAt).toLocaleTimeString("en-GB", { timeZone: zone })).toBe("09:00:00");
  expect(rung()).toEqual(["+14155550100", STAYS_ON]);
}, 120_000);

test("an MCP client places and follows a call, under the agent's rules", async () => {
  const { carrier, cwd, rung, address } = await world({
    files: { "a/tools.js": 'console.log("noise"); export default {};' },
  });
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const args = [MAIN, "mcp", "a", ...address];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: ENV, stderr: "ignore" }));
  onTestFinished(() => client.close());
  const use = (name, input) => client.callTool({ name, arguments: input });
  expect((await client.listTools()).tools).toHaveLength(5);

  const goal = "Ask about the bill";
  for (const input of [{ to: "911" }, { to: "+1 876 927 1234" }, { to: "+442079460958", from: "+442079460000" }])
    expect(await use("place_call", { goal, ...input })).toMatchObject({ isError: true });
  const input = { goal, to: "415-555-0100", maxCalls: 1, idempotencyKey: "a" };
  const { id } = (await use("place_call", input)).structuredContent;
  expect((await use("place_call", input)).structuredContent.id).toBe(id);
  expect((await use("follow_call", { id, waitSeconds: 50 })).structuredContent).toMatchObject({
    status: "dropped",
    calls: [{ transcript: expect.any(Array) }],
  });
  expect(rung()).toEqual(["+14155550100"]);
  expect(errors).toEqual([]);

  const stopped = (await use("place_call", { goal, to: STAYS_ON })).structuredContent;
  await expect.poll(() => carrier.rings[1]?.status, SLOW).toBe("in-progress");
  expect((await use("cancel_call", { id: stopped.id })).structuredContent.status).toBe("canceled");
  await expect.poll(() => carrier.rings[1].status, SLOW).toBe("completed");

  const left = (await use("place_call", { goal, to: STAYS_ON })).structuredContent;
  await expect.poll(() => carrier.rings[2]?.status, SLOW).toBe("in-progress");
  await client.close();
  expect((await sealine(cwd, ["tasks", "--json"])).lines()[0]).toMatchObject({ id: left.id, status: "canceled" });
}, 120_000);

test("a simulated call reaches no carrier, ends for want of a fact, and is resumed with the owner's answer", async () => {
  const { cwd, rung } = await world({ files: { "a/companies/sam.yaml": COMPANY } });
  const call = (to) => sealine(cwd, ["call", "a", to, "--task", "Lower my bill; accept $80 or less", "--simulate"]);
  expect(await call("+14155550143")).toMatchObject({ code: 1, stderr: expect.stringContaining("+14155550142") });

  const first = await call("+14155550142");
  expect(first).toMatchObject({ code: 3, stdout: expect.stringMatching(/price: at most 80.*Missing +account/s) });
  const command = /Resume +sealine (.*)/.exec(first.stdout)[1].replace(" --facts FILE", "").split(" ");
  const second = await sealine(cwd, [...command, "--json"], "44718203\n");
  expect(second.stderr).toContain("They ask");
  expect(second.code).toBe(0);
  const result = second.lines().at(-1);
  expect(result.calls[0].result).toBe("needs_info");
  expect(result.calls[1].transcript.map(({ text }) => text).join(" ")).toMatch(/44718203.*accept_offer \{"price":70/);
  expect(rung()).toEqual([]);
}, 300_000);

test.each([
  [["911"], "never dialled"],
  [["+14155550100", "--task", "Lower my internet bill; accept 0 or less"], "the shell takes $80"],
  [["+14155550100"], "To place calls, set TWILIO_ACCOUNT_SID"],
  [["+14155550100", "--facts", "facts.yaml"], 'facts.yaml:1: unknown key "secret"'],
])("call %j fails with a clear message", async (args, message) => {
  const cwd = folderWith({ "agent.md": markdown("name: A\nnumbers: +14155550199"), "facts.yaml": "secret: a" });
  const { code, stderr } = await sealine(cwd, ["call", ".", "--task", "Hi", ...args]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(message) });
});

test("an example's bare name is met with its folder", async () => {
  const { stderr } = await sealine(folderWith(), ["call", "assistant", "+14155550142", "--task", "Hi"]);
  expect(stderr).toMatch(/Did you mean the example, .*examples\/assistant\?/);
});
