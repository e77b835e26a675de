// Peers that flood, never start or never read. contract.test.ts has the floods that each carrier's frames can make.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { VirtualClock } from "#core";
import { browserLine } from "#telephony";
import { frameMeter, limitSocket } from "../../packages/telephony/limits.ts";
import { desk, soon } from "./desk.ts";

const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
const START = JSON.stringify({ event: "start", start: { callSid: "1", streamSid: "1", mediaFormat } });
const MARK = '{"event":"mark","mark":{"name":"a"}}';

/** A web page's end of a line. */
async function page(clock = new VirtualClock()) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  await once(server, "listening");
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}`).on("error", () => {});
  onTestFinished(() => socket.terminate());
  const [[ours]] = await Promise.all([once(server, "connection"), once(socket, "open")]);
  const seen = { line: undefined, marks: 0, faults: [] };
  const connectLine = (line) => {
    seen.line = line;
    return { audio() {}, key() {}, marked: () => seen.marks++, closed() {} };
  };
  browserLine(ours, connectLine, { clock, onFault: (cause) => seen.faults.push(cause) });
  return { socket, seen, closed: once(ours, "close") };
}

test.each([
  ["messages", (socket) => socket.send(MARK), 4999],
  ["pongs", (socket) => socket.pong(), 0],
])("a flood of %s is cut off, though its sender never answers the closing handshake", async (_, send, marks) => {
  const { socket, seen, closed } = await page();
  socket.send(START);
  socket.pause();
  for (let count = 0; count < 6000; count++) send(socket);
  await closed;
  expect(seen).toMatchObject({ marks, faults: ["The stream is over the limit of 500 messages a second."] });
});

test("a page that never starts is closed after 5 s", async () => {
  const clock = new VirtualClock();
  const { seen, closed } = await page(clock);
  await clock.advance(5000);
  await closed;
  expect(seen.faults).toEqual(['No "start" frame came within 5000 ms.']);
});

test("a page that never reads is cut off", async () => {
  const { socket, seen, closed } = await page();
  socket.send(START);
  socket.pause();
  await soon(() => seen.line).toBeDefined();
  const minute = new Float32Array(60 * 8000);
  for (let count = 0; count < 25; count++) seen.line.send(minute);
  socket.send(MARK);
  await closed;
  expect(seen.faults).toEqual(["The stream has left 2 MB of our audio unread."]);
});

test("so is a plain socket", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const theirs = connect(server.address().port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => theirs.destroy());
  const [ours] = await once(server, "connection");
  const faults = [];
  limitSocket(ours, new VirtualClock(), (fault) => faults.push(fault));
  ours.write(Buffer.alloc(16e6));
  theirs.write("a");
  await once(ours, "close");
  expect(faults).toEqual([expect.stringContaining("unread")]);
});

test("FR-22: an hour of stalls passes, but silence saves up for no greater burst", () => {
  let nowMs = 0;
  const meter = frameMeter({ nowMs: () => nowMs });
  const burst = (seconds) => {
    for (let count = 0; count < seconds; count++) meter({ type: "audio", samples: new Float32Array(8000) });
  };
  for (; nowMs < 3_600_000; nowMs += 30_000) burst(30);
  nowMs += 3_600_000;
  expect(() => burst(31)).toThrow("2 seconds of audio a second");
});

test("the public port refuses a large body before it is sent, and a request that never ends", async () => {
  const { url, app } = await desk({ twilio: { authToken: "a" } });
  const answerTo = (request) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write(request);
    return text(socket);
  };
  const post = (length) =>
    `POST /twilio/voice HTTP/1.1\r\nHost: a\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: ${length}\r\n\r\na=`;
  expect(await answerTo(post(32_001))).toMatch(/^HTTP\/1.1 413/);
  const body = new URLSearchParams("a=1&".repeat(301));
  expect(await (await fetch(`${url}/twilio/voice`, { method: "POST", body })).text()).toContain("over 300 fields");

  expect(app.server).toMatchObject({ headersTimeout: 10_000, requestTimeout: 10_000 });
  Object.assign(app.server, { headersTimeout: 50, requestTimeout: 50 });
  const answers = await Promise.all(["", "POST /twi", post(100)].map(answerTo));
  expect(answers).toEqual(Array(3).fill(expect.stringMatching(/^HTTP\/1.1 408/)));
});
