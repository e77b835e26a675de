// What every carrier's line must do, over real sockets on the real clock.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { concat } from "#audio";
import { realClock, VirtualClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { asteriskStandIn, idMessage, message } from "./asterisk-stand-in.ts";
import { desk, FALLBACK, OURS, signedPost, soon, soundMs, THEIRS, tone } from "./desk.ts";
import { telnyxStandIn } from "./telnyx-stand-in.ts";

const TO_FALLBACK = { verb: "Dial", text: FALLBACK };
const JSON_FAULTS = [
  ["{oops", "it is not JSON"],
  [Buffer.from([1, 2]), "it is binary"],
  ['{"event":"media","media":{"chunk":"9","payload":"@@"}}', "media.payload"],
  ['{"event":"dtmf","dtmf":{"digit":"12"}}', "dtmf.digit"],
  ["x".repeat(300_000), "Max payload size exceeded"],
];

const JSON_FRAMES = {
  audio: (ms, chunk) =>
    JSON.stringify({ event: "media", media: { chunk, payload: Buffer.alloc(8 * ms, 0x80).toString("base64") } }),
  key: '{"event":"dtmf","dtmf":{"digit":"1"}}',
  padding: JSON.stringify({ event: "something-new", text: "x".repeat(15_000) }),
};

async function upgradeOf(url, path, headers = {}) {
  const [error] = await once(new WebSocket(url.replace("http", "ws") + path, { headers }), "error");
  return error.message.replace(/.*: /, "");
}

const CARRIERS = {
  Twilio: {
    unknownFrame: '{"event":"something-new"}',
    faults: JSON_FAULTS,
    frames: JSON_FRAMES,
    async start(options) {
      const carrier = await SimulatedCarrier.start(realClock());
      onTestFinished(() => carrier.close());
      const server = await desk({ twilio: carrier.settings, ...options });
      const path = `/twilio/stream/self/${randomUUID()}`;
      return {
        ...server,
        // With no stream to wait for, the first webhook's answer is the whole call.
        dial: async ({ hasStream = true } = {}) =>
          hasStream ? carrier.dial(server.url) : { ended: (await carrier.ring(server.url)).afterwards },
        intrude: () => [
          signedPost({ carrier, ...server }, "/twilio/voice", { CallSid: "CA1" }, { "x-twilio-signature": "AAAA" }),
          upgradeOf(server.url, path),
          upgradeOf(server.url, path, carrier.sign(`wss://sealine.invalid${path}`)),
        ],
      };
    },
  },
  Telnyx: {
    unknownFrame: '{"event":"something-new"}',
    frames: JSON_FRAMES,
    faults: [...JSON_FAULTS, ['{"event":"error","payload":{"code":100004,"title":"invalid_media"}}', "error 100004"]],
    async start(options) {
      const telnyx = await telnyxStandIn();
      const server = await desk({ telnyx: telnyx.settings, ...options });
      const { url } = server;
      return {
        ...server,
        dial: () => telnyx.dial(url),
        intrude(body = telnyx.ringing(url).webhook) {
          return [
            fetch(`${url}/telnyx/voice`, { method: "POST", body }).then(({ status }) => String(status)),
            telnyx.post(url, body, { key: generateKeyPairSync("ed25519").privateKey }),
            telnyx.post(url, body, { sent: body.replace(THEIRS, FALLBACK) }),
            telnyx.post(url, body, { signedAtMs: Date.now() - 6 * 60_000 }),
            telnyx.post(url, body, { signedAtMs: Date.now() + 6 * 60_000 }),
            upgradeOf(url, `/telnyx/stream/self/${randomUUID()}`),
          ];
        },
      };
    },
  },
  AudioSocket: {
    unknownFrame: message(0x42, Buffer.from("new")),
    frames: {
      audio: (ms) => message(0x10, Buffer.alloc(16 * ms, 0x20)),
      key: message(0x03, Buffer.from("1")),
      padding: message(0x42, Buffer.alloc(15_000)),
    },
    faults: [
      [message(0x10, Buffer.alloc(3)), "half a sample"],
      [message(0x12, Buffer.alloc(640)), "not 8 kHz"],
      [message(0x03, Buffer.from("12")), "not a key"],
      [message(0xff, Buffer.from([2])), "error 0x02"],
      [idMessage(randomUUID()), "already started"],
      [message(0x10, Buffer.alloc(60_000)), "60000 bytes"],
    ],
    async start(options) {
      const asterisk = await asteriskStandIn();
      const server = await desk({ audioSocket: asterisk.settings, ...options });
      const statusOf = (route, form) =>
        fetch(`${server.url}/asterisk/${route}`, { method: "POST", body: new URLSearchParams(form) }).then(
          ({ status }) => String(status),
        );
      async function closedAfter(bytes) {
        const socket = await asterisk.open();
        socket.resume().write(bytes);
        await once(socket, "close");
        return "closed";
      }
      return {
        ...server,
        dial: () => asterisk.dial(server.url),
        intrude: () => [
          statusOf("call", { to: OURS }),
          statusOf("call", { to: OURS, secret: "guess" }),
          statusOf("finished", { id: "1" }),
          closedAfter(idMessage(randomUUID())),
          closedAfter(message(0x10, Buffer.alloc(320))),
          closedAfter("GET / HTTP/1.1\r\n\r\n"),
        ],
      };
    },
  },
};

describe.each(Object.entries(CARRIERS))("%s", (_, { start, faults, frames, unknownFrame }) => {
  async function connect({ dial, sessions }) {
    const count = sessions.length;
    const farEnd = await dial();
    await soon(() => sessions.length).toBe(count + 1);
    return { farEnd, session: sessions.at(-1), line: sessions.at(-1).line };
  }
  const heardMs = (farEnd) => soundMs([farEnd.recording[1]]);

  test("the switchboard learns both numbers, and the caller's audio and keys arrive in order", async () => {
    const server = await start();
    const { farEnd, session } = await connect(server);
    expect(server.asked).toMatchObject([{ from: THEIRS, to: OURS, vars: {} }]);
    const rising = Float32Array.from({ length: 1600 }, (_, index) => 0.1 + index / 2000);
    farEnd.inject(unknownFrame);
    await farEnd.speak(rising);
    for (const key of "1*#") farEnd.press(key);
    await soon(() => [soundMs(session.audio), session.keys]).toEqual([200, ["1", "*", "#"]]);
    const heard = concat(session.audio).filter((sample) => sample > 0.05);
    expect(Math.max(...heard.map((sample, index) => Math.abs(sample - rising[index])))).toBeLessThan(0.02);
  });

  test("audio in pieces of any size plays whole, and a mark returns only once it has", async () => {
    const { farEnd, session, line } = await connect(await start());
    const startMs = performance.now();
    for (const ms of [5, 135, 1, 159]) line.send(tone(ms));
    line.mark("first");
    line.send(tone(90));
    line.mark("second");
    line.send(tone(10));
    await soon(() => session.marks.length).toBeGreaterThan(0);
    // A late timer lets a play-out buffer catch up, but it never runs ahead of the call.
    expect(heardMs(farEnd) >= 280 || performance.now() - startMs >= 280).toBe(true);
    await soon(() => [heardMs(farEnd), session.marks]).toEqual([400, ["first", "second"]]);
    expect(farEnd.violations).toEqual([]);
  });

  test("clear drops what has not played, and the line carries on", async () => {
    const { farEnd, session, line } = await connect(await start());
    line.send(tone(40_000));
    line.mark("dropped");
    await soon(() => heardMs(farEnd)).toBeGreaterThan(0);
    line.clear();
    line.send(tone(40));
    line.mark("kept");
    await soon(() => session.marks).toContain("kept");
    expect(heardMs(farEnd)).toBeLessThan(20_000);
    expect(farEnd.violations).toEqual([]);
  });

  test.each([
    [false, { verb: "Hangup" }],
    [true, TO_FALLBACK],
  ])("the agent hangs up (fallback: %s)", async (fallback, ending) => {
    const server = await start();
    const { farEnd, session, line } = await connect(server);
    await line.hangUp({ fallback });
    line.send(tone(20));
    expect([await farEnd.ended, session.closes, server.logged]).toEqual([ending, [undefined], []]);
  });

  test.each(["hangUp", "drop"])("the caller's %s closes the line once, with no fault", async (how) => {
    const server = await start();
    const { farEnd, session, line } = await connect(server);
    line.send(tone(5000));
    farEnd[how]();
    await soon(() => session.closes).toEqual([undefined]);
    await line.hangUp({ fallback: false });
    expect([session.closes, server.logged]).toEqual([[undefined], []]);
  });

  test("a malformed or oversized frame sends its own call to the fallback, with the cause, and no other", async () => {
    const server = await start();
    const bystander = await connect(server);
    for (const [frame, cause] of faults) {
      const { farEnd, session } = await connect(server);
      farEnd.inject(frame);
      expect([await farEnd.ended, session.closes]).toEqual([TO_FALLBACK, [expect.stringContaining(cause)]]);
    }
    bystander.farEnd.press("1");
    await soon(() => bystander.session).toMatchObject({ keys: ["1"], closes: [] });
  });

  test("FR-22: the burst after a stall of 25 s is heard whole", async () => {
    const { farEnd, session } = await connect(await start());
    for (let chunk = 1000; chunk < 2250; chunk++) farEnd.inject(frames.audio(20, chunk));
    await soon(() => session.audio.filter(([first]) => first > 0.1).length).toBe(1250);
    expect(session.closes).toEqual([]);
  });

  // The server's clock stands still, so that no machine is too slow to flood it.
  test("a flood is cut off with its cause, reaches the call only up to the limit, and leaves other calls alone", async () => {
    const server = await start({ clock: new VirtualClock() });
    const bystander = await connect(server);
    const floods = [
      [40, (index) => frames.audio(1000, 1000 + index), "2 seconds of audio a second"],
      [1000, () => frames.key, "20 keys a second"],
      [150, () => frames.padding, "100 kB a second"],
    ];
    for (const [count, frameAt, limit] of floods) {
      const { farEnd, session } = await connect(server);
      for (let index = 0; index < count; index++) farEnd.inject(frameAt(index));
      expect([await farEnd.ended, session.closes]).toEqual([TO_FALLBACK, [expect.stringContaining(limit)]]);
      expect(concat(session.audio).length).toBeLessThanOrEqual(30 * 8000);
      expect(session.keys.length).toBeLessThanOrEqual(200);
    }
    bystander.farEnd.press("1");
    await soon(() => bystander.session).toMatchObject({ keys: ["1"], closes: [] });
  });

  test.each([
    ["its fallback", () => ({ fallback: FALLBACK }), TO_FALLBACK],
    ["a busy signal", () => ({ fallback: undefined }), { verb: "Busy" }],
    ["a busy signal after an error", () => Promise.reject(new Error("down")), { verb: "Busy" }],
  ])("a call that cannot be taken gets %s", async (_, answer, ending) => {
    const { dial } = await start({ answer });
    expect(await (await dial({ hasStream: false })).ended).toEqual(ending);
  });

  test("requests that are not authenticated reach no agent", async () => {
    const { intrude, asked, sessions } = await start();
    for (const outcome of await Promise.all(intrude())) expect(outcome).toMatch(/^(403|closed)/);
    expect([asked, sessions]).toEqual([[], []]);
  });
});
