import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { VirtualClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { accepting, desk, FALLBACK, person, signedPost, soon, soundMs, THEIRS, tone } from "./desk.ts";
import { telnyxStandIn } from "./telnyx-stand-in.ts";

const BOSS = "+14155550177";
const TO_FALLBACK = { verb: "Dial", text: FALLBACK };

/** Two servers. A call that is dialled at `a` belongs to it, and all of its later requests go to `b`. */
async function cluster({ people = {}, divert = (_from) => undefined, twilio = {}, ...settings } = {}) {
  const clock = new VirtualClock();
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: (to) => people[to] ?? "failed" });
  onTestFinished(() => carrier.close());
  const [registry, relays, located] = [new Map(), [], []];
  async function join(serverId) {
    const peers = {
      serverId,
      locate: async (id) => located.push(id) && registry.get(id),
      divert: async (call) => divert(serverId, call),
      onRelay: (ended) => relays.push(ended),
    };
    const server = await desk({ twilio: { ...carrier.settings, ...twilio }, clock, peers, ...settings });
    registry.set(serverId, server.url);
    return server;
  }
  const [a, b] = [await join("host a/1"), await join("b")];
  carrier.servers = [b.url];
  async function call() {
    const farEnd = await carrier.dial(a.url);
    await soon(() => a.sessions.length).toBe(1);
    return { farEnd, session: a.sessions[0], line: a.sessions[0].line };
  }
  return { clock, carrier, a, b, registry, relays, located, call };
}

test("streams and a warm transfer's webhooks all find the call's owner", async () => {
  const boss = accepting();
  const { clock, b, relays, call, carrier } = await cluster({ people: { [BOSS]: boss, [FALLBACK]: "busy" } });
  const { farEnd, line, session } = await call();
  await clock.run(line.press("2"));
  expect(await clock.run(line.transfer({ to: { number: FALLBACK }, ringMs: 5000 }))).toBe("unanswered");
  line.send(tone(100));
  line.mark("m");
  await clock.run(farEnd.speak(tone(200)));
  await clock.advance(12_000);
  expect([soundMs(session.audio), soundMs([farEnd.recording[1]]), session.marks]).toEqual([200, 100, ["m"]]);
  expect(await clock.run(line.transfer({ to: { number: BOSS }, briefing: "Ada.", ringMs: 5000 }))).toBe("connected");
  expect([farEnd.keys, boss.farEnd.told, session.closes]).toEqual([["2"], ["Ada."], []]);
  expect(await Promise.all(relays)).toHaveLength(3);
  expect([b.asked, b.sessions, carrier.violations]).toEqual([[], [], []]);
});

test("the owner dies mid-call, and the caller gets the fallback", async () => {
  const { a, call } = await cluster();
  const { farEnd } = await call();
  await a.app.close();
  expect(await farEnd.ended).toEqual(TO_FALLBACK);
});

test.each([
  ["keys are pressed", (line) => line.press("www1")],
  ["a transfer rings", (line) => line.transfer({ to: { number: THEIRS }, ringMs: 2000 })],
  ["a recipient is briefed", (line) => line.transfer({ to: { number: BOSS }, briefing: "Ada.", ringMs: 5000 })],
])("the owner dies while %s, and the caller gets the fallback", async (_, detour) => {
  const { clock, a, call } = await cluster({ people: { [BOSS]: accepting(), [THEIRS]: "no_answer" } });
  const { farEnd, line } = await call();
  void detour(line);
  await clock.advance(400);
  await a.app.close();
  expect(await clock.run(farEnd.ended)).toEqual(TO_FALLBACK);
});

test("a cold transfer goes through without its owner, and does not end at the fallback", async () => {
  const boss = person();
  const { clock, a, call } = await cluster({ people: { [BOSS]: boss } });
  const { farEnd, line } = await call();
  void line.transfer({ to: { number: BOSS }, ringMs: 5000 });
  await clock.advance(400);
  await a.app.close();
  await clock.advance(1000);
  await clock.run(boss.farEnd.speak(tone(200)));
  boss.farEnd.hangUp();
  expect([await farEnd.ended, farEnd.audibleAtMs.length > 0]).toEqual([{ verb: "Hangup" }, true]);
});

test("an owner that stops answering, with its socket still open, is given up within 10 s", async () => {
  const { clock, carrier, a, registry } = await cluster();
  const frozen = new WebSocketServer({ host: "127.0.0.1", port: 0, autoPong: false });
  onTestFinished(() => frozen.close());
  await once(frozen, "listening");
  registry.set("host a/1", `http://127.0.0.1:${frozen.address().port}`);
  const farEnd = await carrier.dial(a.url);
  expect(await clock.run(farEnd.ended)).toEqual(TO_FALLBACK);
  expect(clock.nowMs()).toBeLessThan(10_200);
});

test("a new call is passed on once, even if each server names the other, and is kept if the other is gone", async () => {
  const { carrier, a, b } = await cluster({ divert: (from) => (from === "b" ? "host a/1" : "b") });
  expect((await carrier.ring(a.url, { vars: { team: "A & B" } })).streamUrl).toContain("/stream/b/");
  expect([a.asked, b.asked]).toMatchObject([[], [{ vars: { team: "A & B" } }]]);
  await b.app.close();
  expect((await carrier.ring(a.url)).streamUrl).toContain("/stream/host%20a%2F1/");
});

test("with no public address set, the proxy's headers go along, so the signature still holds", async () => {
  const { carrier, a } = await cluster({ twilio: { publicUrl: undefined }, divert: () => "b" });
  const proxy = { "x-forwarded-proto": "https", "x-forwarded-host": "sealine.invalid" };
  expect(await signedPost({ carrier, url: a.url }, "/twilio/voice", { CallSid: "CA1" }, proxy)).toMatch(
    /^200 .*"wss:\/\/sealine\.invalid\/twilio\/stream\/b\//,
  );
});

test("a request goes only to a registered server, only if it is signed, and never round in a loop", async () => {
  const { carrier, a, b, registry, located } = await cluster();
  const ended = (owner, headers) =>
    signedPost({ carrier, url: b.url }, `/twilio/transfer/${owner}/1/ended`, { CallSid: "CA1" }, headers);
  expect(await ended("c", { "x-twilio-signature": "AAAA" })).toMatch(/^403/);
  expect(located).toEqual([]);
  expect(await ended(encodeURIComponent(a.url))).toMatch(/^200 .*<Say>Sorry/);
  registry.set("c", b.url);
  expect(await ended("c")).toMatch(/^200 .*<Say>Sorry/);
  expect([located, a.logged]).toEqual([[a.url, "c"], []]);
});

test("a Telnyx call is passed on with its signature, and its stream follows", async () => {
  const telnyx = await telnyxStandIn();
  const { a, b } = await cluster({ telnyx: telnyx.settings, divert: () => "b" });
  const farEnd = await telnyx.dial(a.url);
  await soon(() => b.sessions.length).toBe(1);
  farEnd.press("4");
  await soon(() => b.sessions[0].keys).toEqual(["4"]);
  expect(a.asked).toEqual([]);
});
