// The real server with the real models, called over real sockets in real time.
import { once } from "node:events";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { realClock } from "#core";
import { EmbeddedSpeech, loadAgent, Store, say } from "#runtime";
import { SimulatedCarrier } from "#simulator";
import { Host } from "../../packages/runtime/host.ts";
import { Server } from "../../packages/runtime/server.ts";
import { folderWith, markdown } from "../support/folders.ts";

const clock = realClock();
const speech = new EmbeddedSpeech();
const PATIENT = { timeout: 20_000 };
const SHOP = "+14155550100";
let carrier;

beforeAll(async () => {
  carrier = await SimulatedCarrier.start(clock, {
    whoIsAt: () => ({ answer: (farEnd) => void setTimeout(() => farEnd.hangUp(), 300) }),
  });
});
afterAll(() => Promise.all([carrier.close(), speech.close()]));

const shop = () => ({
  "agent.md": markdown(`name: Shop\ngreeting: Hello.\nnumbers: ${SHOP}\nfallback: +1 415 555 0199`),
});

async function start({ agents = [shop()], twilio = carrier.settings, ...more } = {}) {
  const store = await Store.open(folderWith());
  const calls = [];
  const server = await Server.start({
    agents: await Promise.all(agents.map((files) => loadAgent(folderWith(files)))),
    hostOf: (agent) => Host.prepare(agent, { speech, clock, env: {} }),
    onCall: (call) => calls.push(call),
    host: "127.0.0.1",
    port: 0,
    store,
    twilio,
    ...more,
  });
  onTestFinished(async () => {
    await server.close();
    await store.close();
  });
  return { server, url: server.url, store, calls };
}

const heardIn = (call) => call?.log.flatMap((event) => event.heard || []).join(" ");
const speak = async (farEnd, text) => farEnd.speak((await say(await speech.voice(clock, "john"), text)).samples);

async function expectPutThrough(calls, farEnd) {
  const earlier = carrier.rings.length;
  await farEnd.ended;
  expect(carrier.rings.slice(earlier)).toMatchObject([{ to: "+14155550199", status: "completed" }]);
  expect(await calls[0].ended).toBe("transferred");
}

async function refusalOf(url, headers) {
  const [error] = await once(new WebSocket(url, { headers }), "error");
  return error.message;
}

test("FR-30: a goodbye is heard whole, and the call is then hung up instead of falling through", async () => {
  const { url, calls, store } = await start();
  const farEnd = await carrier.dial(url, { latencyMs: 500 });
  await expect.poll(() => heardIn(calls[0]), PATIENT).toBe("Hello.");
  await speak(farEnd, "That will be all for today, thank you.");
  expect(await farEnd.ended).toEqual({ verb: "Hangup" });
  expect(farEnd.isPlaying).toBe(false);
  expect(farEnd.violations).toEqual([]);
  expect(heardIn(calls[0])).toMatch(/Thank you for calling\. Goodbye\.$/);
  expect(await calls[0].ended).toBe("completed");
  expect(await store.log(calls[0].info.callId)).toEqual(JSON.parse(JSON.stringify(calls[0].log)));
});

test("pressing 0 puts the caller through to the fallback", async () => {
  const { url, calls } = await start();
  const farEnd = await carrier.dial(url);
  for (const key of "0#") farEnd.press(key);
  await expectPutThrough(calls, farEnd);
});

test("calls are routed by number, and get their own variables", async () => {
  const office = {
    "agent.md": markdown(
      'name: Office\nnumbers: +1 415 555 0101\ngreeting: "{{who}} from {{team}}, {{from}}."\nvars: { team: sales }',
    ),
    "tools.mjs":
      'export const onCallStart = (call) => { if (call.vars.team === "x") throw new Error("down"); return { vars: { who: "<Ada>" } }; };',
  };
  const { url, calls } = await start({ agents: [shop(), office] });
  for (const options of [
    { to: SHOP },
    { to: "+14155550101", vars: { team: "A & B" } },
    { to: "+14155550101", vars: { team: "x" } },
  ]) {
    const count = calls.length;
    const farEnd = await carrier.dial(url, options);
    await expect.poll(() => calls.length).toBe(count + 1);
    farEnd.hangUp();
  }
  const greetings = calls.map(({ log }) => log.find(({ type }) => type === "utterance").text);
  expect(greetings).toEqual(["Hello.", "<Ada> from A & B, +14155550123.", " from x, +14155550123."]);
  expect((await carrier.ring(url, { to: "+14155550102" })).afterwards).toEqual({ verb: "Reject" });
});

test("two agents cannot claim one number", async () => {
  await expect(start({ agents: [shop(), shop()] })).rejects.toThrow(/agent\.md:4: .* answers \+14155550100 too/);
});

test("a webhook that is unsigned, wrongly signed or altered is refused", async () => {
  const { url } = await start();
  const params = { CallSid: "CA1", To: SHOP };
  const signature = carrier.sign(`${carrier.settings.publicUrl}/twilio/voice`, params);
  const post = async (headers, body = params, query = "") => {
    const response = await fetch(`${url}/twilio/voice${query}`, {
      method: "POST",
      headers,
      body: new URLSearchParams(body),
    });
    return `${response.status} ${await response.text()}`;
  };
  expect(await post(signature)).toMatch(/^200 .*<Stream url="wss:\/\/sealine\.invalid\/twilio\/stream\//);
  expect(await post({})).toBe("403 The request has no X-Twilio-Signature header.");
  expect(await post({ "x-twilio-signature": "AAAA" })).toMatch(/^403 The signature is wrong.*TWILIO_AUTH_TOKEN/);
  expect(await post(signature, { ...params, From: "+1" })).toMatch(/^403/);
  expect(await post(signature, params, "?team=x")).toMatch(/^403/);
});

test("with no auth token, every carrier request is refused", async () => {
  const { url } = await start({ twilio: { ...carrier.settings, authToken: undefined } });
  await expect(carrier.ring(url)).rejects.toThrow("403: TWILIO_AUTH_TOKEN is not set");
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});

test("a stream needs a signature and a token, which works once", async () => {
  const { url } = await start();
  const { streamUrl } = await carrier.ring(url);
  const local = (signed) => url.replace("http", "ws") + new URL(signed).pathname;
  expect(await refusalOf(local(streamUrl), {})).toContain("403");
  expect(await refusalOf(local(`${streamUrl}x`), carrier.sign(`${streamUrl}x`))).toContain("403");

  const socket = new WebSocket(local(streamUrl), { headers: carrier.sign(`${streamUrl}/`) });
  await once(socket, "open");
  socket.close();
  await once(socket, "close");
  expect(await refusalOf(local(streamUrl), carrier.sign(streamUrl))).toContain("403");
});

test("malformed frames end their own call, with the cause, and no other", async () => {
  const { url, calls } = await start();
  const bystander = await carrier.dial(url);
  const frames = [
    ["{oops", "it is not JSON"],
    ["null", 'it has no "event"'],
    [Buffer.from([1, 2]), "it is binary"],
    ['{"event":"media","media":{"payload":"@@"}}', "media.payload"],
    ['{"event":"dtmf","dtmf":{"digit":"12"}}', "dtmf.digit"],
    ["x".repeat(300_000), "Max payload size exceeded"],
  ];
  for (const [frame, cause] of frames) {
    const farEnd = await carrier.dial(url);
    farEnd.inject('{"event":"something-new"}');
    farEnd.inject(frame);
    expect(await farEnd.ended).toEqual({ verb: "Dial", text: "+14155550199" });
    expect(await calls.at(-1).ended).toBe("failed");
    expect(calls.at(-1).log.find(({ type }) => type === "fault").cause).toContain(cause);
  }
  await speak(bystander, "That will be all for today, thank you.");
  expect(await calls[0].ended).toBe("completed");
});

test("a stream in another audio format is closed with the reason", async () => {
  const { url, calls } = await start();
  const { callSid, streamUrl } = await carrier.ring(url);
  const socket = await carrier.openStream(url, streamUrl);
  const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 16_000, channels: 1 };
  socket.send(JSON.stringify({ event: "start", start: { callSid, streamSid: "MZ1", mediaFormat } }));
  const [code, reason] = await once(socket, "close");
  expect(`${code} ${reason}`).toMatch(/^1008 Bad frame: start\.mediaFormat\.sampleRate/);
  expect(calls).toEqual([]);
});

test.each(["hangUp", "drop"])(
  "FR-31: after %s mid-sentence the call is stored once, and nothing remains",
  async (how) => {
    const { url, calls, store, server } = await start();
    const farEnd = await carrier.dial(url);
    await expect.poll(() => farEnd.audibleAtMs.length, { ...PATIENT, interval: 5 }).toBeGreaterThan(0);
    farEnd[how]();
    expect(await calls[0].ended).toBe("caller_left");
    await expect.poll(() => server.liveCalls).toBe(0);
    const log = await store.log(calls[0].info.callId);
    expect(log.filter(({ type }) => type === "call_end")).toHaveLength(1);
    expect(log.find(({ type }) => type === "utterance_end")).toMatchObject({ cut: true, heard: "" });
  },
);

test("a call carries on when every model worker is killed in the middle of a sentence", async () => {
  const { url, calls } = await start();
  const farEnd = await carrier.dial(url);
  await expect.poll(() => heardIn(calls[0]), PATIENT).toBe("Hello.");
  const speaking = speak(farEnd, "I would like to speak to a person, please.");
  await expect.poll(() => calls[0].log.some(({ type }) => type === "speak_start"), PATIENT).toBe(true);
  for (const pid of speech.inference.workerPids()) process.kill(pid, "SIGKILL");
  await Promise.all([speaking, expectPutThrough(calls, farEnd)]);
  expect(heardIn(calls[0])).toBe("Hello. One moment while I put you through.");
});

test("a stopping server sends new calls to the fallback at once, and live ones when their time is up", async () => {
  const { url, server } = await start();
  const farEnd = await carrier.dial(url);
  await expect.poll(() => server.liveCalls).toBe(1);
  const closing = server.close(1500);
  expect(await carrier.ring(url)).toMatchObject({ streamUrl: undefined, afterwards: { verb: "Dial" } });
  expect((await fetch(`${url}/healthz`)).status).toBe(503);
  expect(await farEnd.ended).toMatchObject({ verb: "Dial" });
  await closing;
});
