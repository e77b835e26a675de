// What the console needs of the private port, without a browser.
import { once } from "node:events";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { EmbeddedSpeech, serve, serveApi } from "#runtime";
import { apiClient } from "../support/api-client.ts";
import { folderWith, markdown } from "../support/folders.ts";

const SLOW = { timeout: 50_000 };

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

async function started(env = {}) {
  const dataDir = folderWith({ "agent.md": markdown("name: Ada\ngreeting: Hello there.") });
  const service = await serve({ agents: [dataDir], host: "127.0.0.1", port: 0, dataDir, env, speech });
  const api = await serveApi(service, { port: 0, dataDir, env });
  onTestFinished(() => service.close().then(api.close));
  const socketAt = (path, origin = api.url) => new WebSocket(api.url.replace("http", "ws") + path, { origin });
  return { api, service, socketAt, send: apiClient(api.url, api.token) };
}

test("the page needs no token, forbids all that is inline or foreign, and is not on the public port", async () => {
  const { api, service } = await started();
  const page = await fetch(api.url);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|data:/);
  const [, script] = /src="([^"]+)"/.exec(await page.text());
  expect((await fetch(new URL(script, api.url))).status).toBe(200);
  expect((await fetch(api.url, { headers: { origin: "https://other.example" } })).status).toBe(403);
  expect((await fetch(`${api.url}/assets/..%2f..%2f..%2fpackage.json`)).ok).toBe(false);
  expect((await fetch(service.url)).status).toBe(404);
});

test("a pass reads one path, for an hour, and does nothing else", async () => {
  const { api, send } = await started();
  const { pass } = (await send("POST /passes", { path: "/api/tasks?limit=1" })).body;
  const statusOf = async (path, init = {}) => (await fetch(api.url + path, init)).status;
  expect(await statusOf(`/api/tasks?limit=1&pass=${pass}`)).toBe(200);
  for (const path of [`/api/tasks?limit=2&pass=${pass}`, `/api/calls?pass=${pass}`, `/api/tasks?limit=1&pass=9${pass}`])
    expect(await statusOf(path)).toBe(401);
  expect(await statusOf(`/api/tasks?limit=1&pass=${pass}`, { method: "POST" })).toBe(401);
  expect(await statusOf(`/api/tasks?limit=1&pass=${pass}`, { headers: { origin: "https://other.example" } })).toBe(403);

  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_001);
  onTestFinished(() => later.mockRestore());
  expect(await statusOf(`/api/tasks?limit=1&pass=${pass}`)).toBe(401);
});

test("a page's stream opens once, from its own origin, and is a line with marks, clear and keys", async () => {
  const { send, socketAt } = await started({ SEALINE_MAX_CALLS: "1" });
  const { callId, stream } = (await send("POST /talk", {})).body;
  expect((await once(socketAt(stream, "https://other.example"), "error"))[0].message).toContain("403");
  expect((await send("POST /talk", {})).body.error).toContain("no room");

  const socket = socketAt(stream);
  const events = new Set();
  socket.on("message", (data) => events.add(JSON.parse(data).event));
  await once(socket, "open");
  expect((await once(socketAt(stream), "close"))[0]).toBe(1008);
  const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
  socket.send(JSON.stringify({ event: "start", start: { callSid: callId, streamSid: callId, mediaFormat } }));
  await expect.poll(() => [...events], SLOW).toEqual(["media", "mark"]);
  for (const digit of "42#") socket.send(JSON.stringify({ event: "dtmf", dtmf: { digit } }));
  await expect.poll(() => [...events], SLOW).toEqual(["media", "mark", "clear"]);

  socket.send('{"event":"dtmf","dtmf":{"digit":"x"}}');
  expect(String((await once(socket, "close"))[1])).toMatch(/^Bad frame: dtmf.digit/);
  await expect
    .poll(async () => (await send(`GET /calls/${callId}`)).body, SLOW)
    .toMatchObject({ from: "console", recorded: false, outcome: "failed" });
  expect((await send(`GET /calls/${callId}/log`)).body).toContainEqual(expect.objectContaining({ keys: "42" }));
});
