import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { z } from "zod";
import { decodeMulaw, encodeMulaw } from "#audio";
import { Playback } from "#telephony";
import { OURS, party, THEIRS } from "./desk.ts";

const PUBLIC_URL = "https://sealine.invalid";

const common = { command_id: z.string(), client_state: z.base64().optional() };
const COMMANDS = {
  reject: z.strictObject({ ...common, cause: z.enum(["CALL_REJECTED", "USER_BUSY"]) }),
  hangup: z.strictObject(common),
  transfer: z.strictObject({ ...common, to: z.e164(), target_leg_client_state: z.base64() }),
  speak: z.strictObject({ ...common, payload: z.string(), voice: z.string(), language: z.string() }),
  answer: z.union([
    z.strictObject(common),
    z.strictObject({
      ...common,
      stream_url: z.string().startsWith("wss://sealine.invalid/"),
      stream_track: z.literal("inbound_track"),
      stream_codec: z.literal("PCMU"),
      stream_bidirectional_mode: z.literal("rtp"),
      stream_bidirectional_codec: z.literal("PCMU"),
      stream_bidirectional_target_legs: z.literal("self"),
    }),
  ]),
};

const from20msTo30s = z.base64().refine((text) => atob(text).length >= 160 && atob(text).length <= 240_000);
const outboundFrame = z.discriminatedUnion("event", [
  z.strictObject({ event: z.literal("media"), media: z.strictObject({ payload: from20msTo30s }) }),
  z.strictObject({ event: z.literal("mark"), mark: z.strictObject({ name: z.string() }) }),
  z.strictObject({ event: z.literal("clear") }),
]);

/** Telnyx's call control and media stream. It swaps every other pair of frames, and `clear` returns no marks. */
export async function telnyxStandIn({ fallbackAnswers = true } = {}) {
  const keys = generateKeyPairSync("ed25519");
  const apiKey = randomUUID();
  const calls = new Map();

  async function post(url, body, { signedAtMs = Date.now(), key = keys.privateKey, sent = body } = {}) {
    const timestamp = String(Math.floor(signedAtMs / 1000));
    const headers = {
      "content-type": "application/json",
      "telnyx-timestamp": timestamp,
      "telnyx-signature-ed25519": sign(null, Buffer.from(`${timestamp}|${body}`), key).toString("base64"),
    };
    const response = await fetch(`${url}/telnyx/voice`, { method: "POST", headers, body: sent });
    return `${response.status} ${await response.text()}`;
  }

  // The spaces show whether the signature is checked against the bytes that were sent.
  const eventOf = (event_type, payload) => JSON.stringify({ data: { id: randomUUID(), event_type, payload } }, null, 1);
  const notify = (call, type, more = {}) =>
    post(call.url, eventOf(type, { call_control_id: call.id, client_state: call.state, ...more })).catch(() => {});

  async function stream(call) {
    const socket = new WebSocket(call.url.replace("http", "ws") + new URL(call.streamUrl).pathname);
    if (await once(socket, "open").then(() => false, Boolean)) return notify(call, "streaming.failed");
    let sequence = 0;
    const send = (event, fields) =>
      socket.send(JSON.stringify({ event, sequence_number: String(++sequence), stream_id: "s1", ...fields }));
    const newPlayback = () => new Playback((name) => send("mark", { mark: { name } }));
    let [playback, chunk, held] = [newPlayback(), 0, undefined];
    socket.on("message", (data, isBinary) => {
      const { data: frame } = outboundFrame.safeParse(isBinary || JSON.parse(data.toString()));
      if (!frame) call.farEnd.violations.push(`Telnyx would refuse ${data.toString().slice(0, 80)}`);
      else if (frame.event === "clear") playback = newPlayback();
      else playback.add(frame.mark?.name ?? decodeMulaw(Buffer.from(frame.media.payload, "base64")));
    });
    socket.on("close", () => void notify(call, "streaming.stopped"));
    socket.send(JSON.stringify({ event: "connected", version: "1.0.0" }));
    const media_format = { encoding: "PCMU", sample_rate: 8000, channels: 1 };
    send("start", { start: { call_control_id: call.id, from: THEIRS, to: OURS, media_format } });
    call.stop = () => {
      send("stop", { stop: { call_control_id: call.id } });
      socket.close();
    };
    call.farEnd.link = {
      exchange(said) {
        const payload = Buffer.from(encodeMulaw(said)).toString("base64");
        const media = { track: "inbound", chunk: String(++chunk), timestamp: String(chunk * 160), payload };
        if (chunk % 4 === 1) held = media;
        else send("media", { media });
        if (chunk % 4 === 2) send("media", { media: held });
        return playback.play(160);
      },
      key: (digit) => send("dtmf", { dtmf: { digit } }),
      inject: (frame) => socket.send(frame),
      drop: () => socket.terminate(),
    };
    return undefined;
  }

  function run(call, action, fields) {
    call.state = fields.client_state ?? call.state;
    if (action === "reject") call.farEnd.hangUp({ verb: fields.cause === "USER_BUSY" ? "Busy" : "Reject" });
    if (action === "hangup") call.farEnd.hangUp(call.said ? { verb: "Say", text: call.said } : { verb: "Hangup" });
    if (action === "speak") {
      call.said = fields.payload;
      void notify(call, "call.speak.ended");
    }
    if (action === "transfer") {
      const leg = { url: call.url, id: randomUUID(), state: fields.target_leg_client_state };
      void notify(leg, "call.initiated", { direction: "outgoing", from: OURS, to: fields.to });
      if (fallbackAnswers) call.farEnd.hangUp({ verb: "Dial", text: fields.to });
      else void notify(leg, "call.hangup");
    }
    if (action === "answer") {
      call.streamUrl = fields.stream_url;
      void notify(call, "call.answered");
      if (call.streamUrl) void stream(call);
    }
  }

  async function respond(request) {
    const error = (status, code, title) => [status, { errors: [{ code, title }] }];
    if (request.headers.authorization !== `Bearer ${apiKey}`) return error(401, "10009", "Authentication failed");
    const [, id = "", action] = /^\/v2\/calls\/([^/]+)\/actions\/(\w+)$/.exec(request.url) ?? [];
    const call = calls.get(decodeURIComponent(id));
    const fields = COMMANDS[action]?.safeParse(await json(request)).data;
    if (!call || !fields) return error(422, "10015", "Invalid value");
    if (call.farEnd.ending) return error(422, "90018", "Call has already ended");
    if (!call.commandIds.has(fields.command_id)) {
      if (!call.commandIds.size && !["answer", "reject"].includes(action)) return error(422, "90034", "Not answered");
      call.commandIds.add(fields.command_id);
      run(call, action, fields);
    }
    return [200, { data: { result: "ok" } }];
  }

  const api = createServer((request, response) => {
    void respond(request).then(([status, body]) => response.writeHead(status).end(JSON.stringify(body)));
  });
  await once(api.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void api.close().closeAllConnections());

  /** A call whose first webhook has not been sent. Its later requests go to `url`, which may be changed. */
  function ringing(url) {
    const call = { url, id: `v3:${randomUUID()}/+`, commandIds: new Set(), farEnd: party(() => call.stop?.()) };
    const payload = { call_control_id: call.id, direction: "incoming", from: THEIRS, to: OURS, client_state: null };
    calls.set(call.id, call);
    return Object.assign(call, { webhook: eventOf("call.initiated", payload) });
  }

  const publicKey = Buffer.from(keys.publicKey.export({ format: "jwk" }).x, "base64url").toString("base64");
  return {
    settings: { publicKey, apiKey, apiUrl: `http://127.0.0.1:${api.address().port}`, publicUrl: PUBLIC_URL },
    post,
    ringing,
    async dial(url) {
      const call = ringing(url);
      await post(url, call.webhook);
      return call.farEnd;
    },
  };
}
