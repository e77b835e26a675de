// The API over a real socket and database. Nothing dials here; end-to-end.test.ts has the calls.

import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { get, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { loadAgent, openDesk, serveApi, webhookSender } from "#runtime";
import { apiClient } from "../support/api-client.ts";
import { folderWith, markdown } from "../support/folders.ts";

async function started({ env = {}, cannotDial = undefined as string | undefined } = {}) {
  const dataDir = folderWith({ "agent.md": markdown("name: Ada\nnumbers: +1 415 555 0199") });
  const agents = [await loadAgent(dataDir)];
  const { desk, store, close } = await openDesk({ agents, dataDir, env });
  const parts = { agents, desk, store, cannotDial };
  const api = await serveApi(parts, { port: 0, dataDir, env });
  onTestFinished(() => api.close().then(close));
  return { api, parts, dataDir, send: apiClient(api.url, api.token) };
}

const TASK = { to: "(415) 555-0100", goal: "Ask for the opening hours" };

test("it listens on loopback, with a private token that outlasts a restart", async () => {
  const { api, parts, dataDir } = await started();
  expect(api.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(readFileSync(api.tokenSource, "utf8").trim()).toBe(api.token);
  expect(statSync(join(dataDir, "api-token")).mode & 0o777).toBe(0o600);
  const again = await serveApi(parts, { port: 0, dataDir, env: {} });
  await again.close();
  expect(again.token).toBe(api.token);
  await expect(serveApi(parts, { dataDir, env: { SEALINE_API_TOKEN: "short" } })).rejects.toThrow("16 characters");
});

test("two servers on one machine each get a port, unless one is named", async () => {
  const { parts, dataDir } = await started();
  const apis = [await serveApi(parts, { dataDir, env: {} }), await serveApi(parts, { dataDir, env: {} })];
  onTestFinished(() => Promise.all(apis.map((api) => api.close())));
  expect(apis[0].url).not.toBe(apis[1].url);
  expect((await apiClient(apis[1].url, apis[1].token)("GET /tasks")).status).toBe(200);
  const port = Number(new URL(apis[1].url).port);
  await expect(serveApi(parts, { port, dataDir, env: {} })).rejects.toThrow("--api-port");
});

test("every route needs the token", async () => {
  const { api, send } = await started();
  const { paths } = (await send("GET /openapi.json")).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.slice(4).replace(/\{\w+\}/g, "x")}`),
  );
  expect(routes.length).toBeGreaterThan(20);
  for (const route of [...routes, "GET /openapi.json"]) {
    for (const token of ["", `${api.token}x`]) expect((await apiClient(api.url, token)(route)).status).toBe(401);
  }
  expect(paths["/api/tasks"].post.requestBody.content["application/json"].schema.required).toEqual(["goal", "to"]);
});

test("another origin, or an unknown host name, is refused even with the token", async () => {
  const { api } = await started({ env: { SEALINE_API_HOSTS: "calls.example, https://b.example/" } });
  const statusWith = (headers) =>
    new Promise((resolve) => {
      const all = { authorization: `Bearer ${api.token}`, ...headers };
      get(`${api.url}/api/tasks`, { headers: all }, (response) => resolve(response.resume().statusCode));
    });
  const { origin, port } = new URL(api.url);
  for (const headers of [{ origin }, { host: `localhost:${port}` }, { host: "b.example", origin: "https://b.example" }])
    expect(await statusWith(headers)).toBe(200);
  for (const headers of [{ origin: "https://other.example" }, { origin: "null" }, { origin: "http://127.0.0.1:1" }])
    expect(await statusWith(headers)).toBe(403);
  expect(await statusWith({ host: "other.example", origin: "http://other.example" })).toBe(403);
});

test("an idempotency key makes one task, and another body with it is a conflict", async () => {
  const { send } = await started();
  const key = { "idempotency-key": "a" };
  const replies = await Promise.all(
    [1, 2, 3].map(() => send("POST /tasks", { ...TASK, secrets: { pin: "7391" } }, key)),
  );
  expect(replies).toMatchObject(Array(3).fill({ status: 201, body: { id: replies[0].body.id, to: "+14155550100" } }));
  expect(replies[0].body.secrets).toEqual(["pin"]);
  expect((await send("POST /tasks", { ...TASK, goal: "Cancel" }, key)).status).toBe(409);
  expect((await send("GET /tasks")).body).toHaveLength(1);
  expect((await send(`POST /tasks/${replies[0].body.id}/cancel`)).body.status).toBe("canceled");
  expect((await send(`POST /tasks/${replies[0].body.id}/resume`)).body.status).toBe("waiting");
});

test.each([
  ["POST /tasks", { ...TASK, to: "911" }, 400, "never dialled"],
  ["POST /tasks", { ...TASK, to: "+1 876 927 1234" }, 400, "Jamaica"],
  ["POST /tasks", { ...TASK, ownerNumber: "+1 900 555 0100" }, 400, "premium"],
  ["POST /tasks", { ...TASK, limit: {} }, 400, 'Did you mean "limits"?'],
  ["POST /tasks", { ...TASK, limits: { price: { max: "80" } } }, 400, 'limits.price.max: "max" must be a number'],
  ["POST /tasks", { ...TASK, agent: "Adda" }, 400, 'Did you mean "Ada"?'],
  ["POST /tasks", { to: TASK.to }, 400, '"goal" is missing'],
  ["POST /tasks", undefined, 400, "no JSON body"],
  ["POST /tasks", new URLSearchParams(TASK), 415, "application/json"],
  ["POST /tasks", { ...TASK, goal: "a".repeat(1e6) }, 413, "1 MB"],
  ["POST /tasks", { ...TASK, goal: "a".repeat(10_001) }, 400, "at most 10000 characters"],
  ["POST /tasks", { ...TASK, resultSchema: JSON.parse(`${'{"a":'.repeat(99)}1${"}".repeat(99)}`) }, 400, "64 levels"],
  ["POST /do-not-call", { numbers: ["+14155550100", "12"] }, 400, 'numbers.1: "12" is not a full'],
  ["POST /tasks", { ...TASK, voicemail: { toString: 1 } }, 400, "cannot be"],
  ["GET /tasks?limit=1001", undefined, 400, "at most 1000"],
  ["GET /tasks/nothing/events", undefined, 404, "nothing"],
  ["GET /calls/nothing", undefined, 404, "nothing"],
  ["GET /nothing", undefined, 404, "openapi.json"],
  ["POST /campaigns", { goal: "Hi", list: "phone\n4155550100" }, 400, "consented"],
  ["POST /campaigns", { goal: "Hi", list: "name\nBo" }, 400, "no column"],
])("mistake %#: %s", async (route, body, status, error) => {
  const { send } = await started();
  expect(await send(route, body)).toMatchObject({ status, body: { error: expect.stringContaining(error) } });
  expect([(await send("GET /tasks")).body, (await send("GET /campaigns")).body]).toEqual([[], []]);
});

test("a list that is too large is refused before it is sent", async () => {
  const { api } = await started();
  const headers = {
    authorization: `Bearer ${api.token}`,
    "content-type": "application/json",
    "content-length": 50_000_001,
  };
  const upload = request(`${api.url}/api/campaigns`, { method: "POST", headers }).on("error", () => {});
  upload.flushHeaders();
  const [response] = await once(upload, "response");
  expect(await json(response)).toEqual({ error: "The body is larger than the limit of 50 MB." });
});

test("a server that cannot dial takes no work", async () => {
  const { send } = await started({ cannotDial: "To place calls, set TWILIO_AUTH_TOKEN." });
  expect(await send("POST /tasks", TASK)).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining("TWILIO") },
  });
});

test("a list is uploaded as it was saved, and its bad rows stop it until they are waived", async () => {
  const { send } = await started();
  const form = (more = {}) => {
    const data = new FormData();
    const list = "\ufeffName\tPhone\tConsent\r\n=Zoë\t415 555 0100\tyes\r\nBo\t911\tyes\r\n";
    const fields = { list: new Blob([Buffer.from(list, "utf16le")]), goal: "2027", maxLiveCalls: "2", ...more };
    for (const [name, value] of Object.entries(fields)) data.set(name, value);
    return data;
  };
  const bad = [{ line: 3, problem: expect.stringContaining("911") }];
  expect((await send("POST /campaigns/check", form())).body).toEqual({ rows: 1, facts: ["name"], bad, duplicates: [] });
  expect(await send("POST /campaigns", form())).toMatchObject({ status: 400, body: { bad } });
  const { id } = (await send("POST /campaigns", form({ skipBadRows: "true" }))).body;
  expect((await send("GET /campaigns")).body).toMatchObject([{ id, total: 1, goal: "2027" }]);
  expect((await send(`POST /campaigns/${id}/pause`)).body.status).toBe("paused");
  expect((await send(`POST /campaigns/${id}/resume`)).body.status).toBe("running");
  expect((await send(`GET /campaigns/${id}/results`)).body).toMatch(
    /,name\r\n2,'\+14155550100,waiting,0,.*,'=Zoë\r\n$/,
  );
  expect((await send(`POST /campaigns/${id}/cancel`)).body.status).toBe("canceled");
  expect(JSON.parse((await send(`GET /campaigns/${id}/results?format=jsonl`)).body).status).toBe("canceled");
});

test("a number on the do-not-call list takes no task until it is removed", async () => {
  const { send } = await started();
  expect((await send("POST /do-not-call", { numbers: ["+1 (415) 555-0100", "+14155550101"] })).status).toBe(204);
  expect((await send("GET /do-not-call?after=%2B14155550100")).body).toMatchObject([{ number: "+14155550101" }]);
  expect((await send("POST /tasks", TASK)).status).toBe(409);
  expect((await send("DELETE /do-not-call/+14155550100")).status).toBe(204);
  expect((await send("POST /tasks", TASK)).status).toBe(201);
});

test.each([
  [{ SEALINE_WEBHOOK_URL: "https://a.example" }, "needs SEALINE_WEBHOOK_SECRET"],
  [{ SEALINE_WEBHOOK_URL: "https://a.example", SEALINE_WEBHOOK_SECRET: "whsec_YWJj" }, "needs SEALINE_WEBHOOK_SECRET"],
  [{ SEALINE_WEBHOOK_URL: "https://me:word@a.example" }, "no user name"],
])("webhooks are never sent unsigned (%#)", (env, error) => {
  expect(() => webhookSender(env)).toThrow(error);
});
