// What comes over a socket: carriers' frames and webhooks, providers' messages, and requests to the API.
import { once } from "node:events";
import { createServer } from "node:http";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { ZodError } from "zod";
import { NO_CONTEXT, VirtualClock } from "#core";
import { passagesOf } from "#language";
import { hostedVoice, openAiChat } from "#providers";
import { loadAgent, openDesk, serveApi } from "#runtime";
import { deepgram } from "../../packages/providers/recognition/deepgram.ts";
import { openAiRealtime } from "../../packages/providers/recognition/openai-realtime.ts";
import { audioSocketCodec } from "../../packages/telephony/audio-socket/codec.ts";
import { runStream } from "../../packages/telephony/stream.ts";
import { telnyxCodec } from "../../packages/telephony/telnyx/codec.ts";
import { twilioCodec } from "../../packages/telephony/twilio/codec.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { asteriskStandIn, idMessage, message } from "../telephony/asterisk-stand-in.ts";
import { desk, OURS, signedPost, THEIRS, twilioDesk } from "../telephony/desk.ts";
import { telnyxStandIn } from "../telephony/telnyx-stand-in.ts";
import { check, expectClear, jsonTexts, mutated, mutatedBytes, mutatedData } from "./mutations.ts";

const AUDIO = Buffer.alloc(160, 0x55).toString("base64");
const FRAMES = [
  {
    event: "media",
    sequenceNumber: "2",
    media: { track: "inbound", chunk: "1", timestamp: "0", payload: AUDIO },
    streamSid: "MZ1",
  },
  { event: "dtmf", dtmf: { digit: "1" } },
  { event: "mark", mark: { name: "a" } },
  { event: "error", payload: { code: 1, title: "Bad" } },
];

function jsonStream(codec, start) {
  const opening = { event: "start", start };
  return [
    codec,
    Buffer.from(JSON.stringify(opening)),
    jsonTexts([opening, ...FRAMES]).map((text) => Buffer.from(text)),
  ];
}

const ID = idMessage("00000000-0000-4000-8000-000000000000");
const STREAMS = {
  Twilio: jsonStream(twilioCodec, {
    callSid: "CA1",
    streamSid: "MZ1",
    mediaFormat: { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 },
  }),
  Telnyx: jsonStream(telnyxCodec, {
    call_control_id: "1",
    media_format: { encoding: "PCMU", sample_rate: 8000, channels: 1 },
  }),
  AudioSocket: [
    audioSocketCodec,
    ID,
    mutatedBytes([ID, message(0x10, Buffer.alloc(320, 1)), message(0x03, Buffer.from("1"))]),
  ],
};

test.each(Object.entries(STREAMS))(
  "%s: any frames give audio, keys and marks, or one clear fault",
  (_, [codec, start, frame]) => {
    const property = fc.property(fc.boolean(), fc.array(frame, { maxLength: 4 }), (starts, frames) => {
      const [clock, faults, wrong] = [new VirtualClock(), [], []];
      const events = {
        audio: (samples) => samples.every((sample) => Math.abs(sample) <= 1) || wrong.push(samples),
        key: (key) => /^[\dA-D*#]$/.test(key) || wrong.push(key),
        marked: (name) => typeof name === "string" || wrong.push(name),
        closed() {},
      };
      const socket = { write() {}, close() {} };
      const stream = runStream({
        codec,
        clock,
        socket,
        taker: { started: () => events },
        onFault: (cause) => faults.push(cause),
      });
      for (const data of starts ? [start, ...frames] : frames) stream.receive(data);
      stream.end();
      for (const fault of faults) expectClear(new Error(fault));
      expect([wrong, faults.slice(1), clock.pendingTimers]).toEqual([[], [], 0]);
    });
    check(property, 3);
  },
);

const ANSWERED = /^(?:20\d|40\d|41[35])\b/;
const formsOf = (form) =>
  mutated([String(new URLSearchParams(form))]).map((text) => Object.fromEntries(new URLSearchParams(text)));

test("Twilio's webhooks are answered or refused, signed or not", async () => {
  const server = await twilioDesk({ answer: () => ({ fallback: undefined }) });
  const form = { CallSid: "CA1", From: THEIRS, To: OURS, CallStatus: "ringing", CallDuration: "3", Digits: "1" };
  const path = fc.constantFrom(
    "voice?a=1&a=2",
    "answer?attemptId=1",
    "status?attemptId=1",
    "transfer/self/1/ended",
    "transfer/self/1/key",
  );
  const headers = { "content-type": "application/json", "x-twilio-signature": "AAAA" };
  const property = fc.asyncProperty(path, formsOf(form), jsonTexts([form]), async (path, form, body) => {
    expect(await signedPost(server, `/twilio/${path}`, form)).toMatch(ANSWERED);
    expect(String((await fetch(`${server.url}/twilio/${path}`, { method: "POST", headers, body })).status)).toMatch(
      /^4(?:00|03|13)/,
    );
  });
  await check(property, 0.5);
});

test("Telnyx's and Asterisk's webhooks are answered or refused", async () => {
  const [telnyx, asterisk] = [await telnyxStandIn(), await asteriskStandIn()];
  const { url } = await desk({ telnyx: telnyx.settings, audioSocket: asterisk.settings, answer: () => undefined });
  const payload = {
    call_control_id: "1",
    direction: "incoming",
    from: THEIRS,
    to: OURS,
    client_state: btoa('{"step":"apology"}'),
  };
  const events = ["call.initiated", "call.speak.ended"].map((event_type) => ({ data: { event_type, payload } }));
  const forms = formsOf({ from: THEIRS, to: OURS, id: "1" });
  const property = fc.asyncProperty(
    jsonTexts(events),
    forms,
    fc.constantFrom("call", "finished"),
    async (event, form, path) => {
      expect(await telnyx.post(url, event.toWellFormed())).toMatch(ANSWERED);
      const body = new URLSearchParams({ ...form, secret: asterisk.settings.secret });
      expect(String((await fetch(`${url}/asterisk/${path}`, { method: "POST", body })).status)).toMatch(ANSWERED);
    },
  );
  await check(property, 0.5);
});

const TRANSCRIPTION = "conversation.item.input_audio_transcription";
const alternatives = [{ transcript: "hello", confidence: 0.9, words: [{ confidence: 0.8 }] }];

test.each([
  [
    deepgram.name,
    deepgram,
    [{ type: "Results", start: 0, duration: 1, is_final: true, from_finalize: true, channel: { alternatives } }],
  ],
  [
    openAiRealtime.name,
    openAiRealtime,
    [
      { type: "input_audio_buffer.committed", item_id: "a" },
      { type: `${TRANSCRIPTION}.delta`, item_id: "a", delta: "he" },
      { type: `${TRANSCRIPTION}.completed`, item_id: "a", transcript: "hello" },
    ],
  ],
])("%s: any messages give words, or are not in its protocol", (_, service, samples) => {
  const property = fc.property(fc.array(mutatedData(samples), { maxLength: 4 }), (messages) => {
    const words = ({ text, phrase }) => expect([typeof text, Number.isInteger(phrase)]).toEqual(["string", true]);
    const session = service.start({ url: "ws://127.0.0.1", model: "m", language: "en" }, NO_CONTEXT, {
      send() {},
      words,
    });
    session.flush();
    for (const data of messages) {
      try {
        session.receive(data);
      } catch (error) {
        if (!(error instanceof ZodError)) throw error;
      }
    }
  });
  check(property, 2);
});

async function collected(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

test.each([
  [
    "cartesia",
    { type: "done" },
    { type: "chunk", data: AUDIO, word_timestamps: { words: ["Hi", "there"], start: [0, 0.01], end: [0.01, 0.02] } },
  ],
  [
    "elevenlabs",
    { isFinal: true },
    { audio: AUDIO, alignment: { chars: ["Hi", "there"], charStartTimesMs: [0, 10], charDurationsMs: [10, 10] } },
  ],
])("%s: any message gives audio of a sane length, or a clear failure", async (provider, last, sample) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  onTestFinished(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  let reply;
  server.on("connection", (socket) =>
    socket.on("message", (data) => {
      if (String(data).includes("Hi there")) for (const text of [reply, JSON.stringify(last)]) socket.send(text);
    }),
  );
  const endpoint = { provider, url: `ws://127.0.0.1:${server.address().port}`, id: "v", model: "m" };
  const voice = hostedVoice({ ...endpoint, firstAudioMs: 20_000, stallMs: 20_000 }, passagesOf);
  const property = fc.asyncProperty(jsonTexts([sample]), async (text) => {
    reply = text;
    await collected(voice.speak("Hi there", { withinMs: () => 1000, signal: new AbortController().signal })).then(
      (chunks) => expect(chunks.reduce((sum, { samples }) => sum + samples.length, 0)).toBeLessThan(15 * 8000),
      expectClear,
    );
  });
  await check(property);
});

test("a model's stream gives text, tool calls and counts, or a clear failure", async () => {
  let reply;
  const server = createServer((request, response) =>
    request
      .resume()
      .on("end", () => response.end(`data: ${reply}\n\ndata: {"choices":[{"finish_reason":"stop"}]}\n\n`)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const model = openAiChat({ url: `http://127.0.0.1:${server.address().port}/v1`, name: "m" });
  const delta = {
    content: "Hi",
    reasoning: "So",
    tool_calls: [{ index: 0, id: "a", function: { name: "f", arguments: "{}" } }],
  };
  const usage = { prompt_tokens: 1, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 0 } };
  const isSane = ({ type, text = "", name = "", ...rest }) =>
    typeof text === "string" &&
    typeof name === "string" &&
    (type !== "usage" || Object.values(rest).every(Number.isFinite));
  const property = fc.asyncProperty(mutatedData([{ choices: [{ delta }], usage }]), async (chunk) => {
    reply = JSON.stringify(chunk);
    await collected(model.stream({ messages: [], tools: [] }, new AbortController().signal)).then(
      (parts) => expect(parts.filter((part) => !isSane(part))).toEqual([]),
      expectClear,
    );
  });
  await check(property);
});

const ERRAND = {
  ...{
    goal: "Lower my bill",
    facts: { zip: "02139" },
    secrets: {},
    limits: { price: { max: 80 }, day: { oneOf: ["a"] } },
  },
  ...{ todo: ["Ask"], resultSchema: { type: "object", properties: { a: { type: "number" } }, required: ["a"] } },
  ...{ from: OURS, ownerNumber: THEIRS, retryAfterMs: { busy: 1 }, maxCalls: 1 },
};
const TASK = { ...ERRAND, to: THEIRS, timezone: "UTC", notBefore: "2099-01-01T00:00:00Z", secrets: { pin: "7391" } };
const BODIES = {
  "/tasks": TASK,
  "/briefings": TASK,
  "/campaigns": { ...ERRAND, name: "a", list: `phone,consent\n${THEIRS},yes`, maxLiveCalls: 1 },
  "/do-not-call": { numbers: ["+14155550177"], reason: "Asked" },
  "/prune?dryRun=true": { audioDays: 1, callDays: 2 },
  "/passes": { path: "/api/calls" },
};
const QUERIES = [
  '/calls?q="a b" c&number=415&outcome=failed&since=2027-03-01&until=2027-03-02T09:00:00Z&limit=5&after=a&live=true',
  "/figures?since=2027-03-01&until=2027-03-09&stepHours=24",
  "/figures?until=0001-03-09&stepHours=100000",
  "/tasks?status=done&after=a",
  "/cards?company=415&agent=Ada",
  "/do-not-call?after=%2B14155550100",
  ...[
    "/calls/a/log?skip=1",
    "/campaigns/a/results?format=csv",
    "/cards/a/calls",
    "/calls/a/debrief",
    "/webhooks?after=a",
  ],
];

test("the API answers any body or query, or says what is wrong with it", async () => {
  const dataDir = folderWith({ "agent.md": markdown(`name: Ada\nnumbers: ${OURS}`) });
  const agents = [await loadAgent(dataDir)];
  const opened = await openDesk({ agents, dataDir, env: {} });
  const api = await serveApi({ ...opened, agents }, { port: 0, dataDir, env: {} });
  onTestFinished(() => api.close().then(opened.close));
  const headers = { authorization: `Bearer ${api.token}`, "content-type": "application/json" };
  const posts = Object.entries(BODIES).map(([path, body]) => fc.tuple(fc.constant(path), jsonTexts([body])));
  const gets = mutated(QUERIES).map((path) => [`/${path.replace(/^\//, "")}`]);
  const property = fc.asyncProperty(fc.oneof(...posts, { arbitrary: gets, weight: 3 }), async ([path, body]) => {
    const response = await fetch(`${api.url}/api${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers,
      body,
    });
    const text = await response.text();
    expect(response.status, text).toBeLessThan(500);
    if (!response.ok) expectClear(new Error(JSON.parse(text).error));
  });
  await check(property, 2);
});
