import { once } from "node:events";
import { createServer, request as relay } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { accepting, FALLBACK, OURS, person, soundMs, THEIRS, tone, twilioDesk } from "./desk.ts";

const BOSS = "+14155550177";
const ringMs = 5000;

describe.each([
  ["before", 0],
  ["after", 1],
])("when the old stream stops %s the new one starts", (_, lateStops) => {
  const carrier = { faults: { lateStops } };

  test("FR-28: both keys register, on one line, and only the audio in the gaps is lost", async () => {
    const { call, clock, sessions, asked } = await twilioDesk({ carrier });
    const { farEnd, line, session } = await call();
    const speaking = farEnd.speak(tone(2000));
    await clock.run(Promise.all([line.press("2"), line.press("w1#")]));
    expect(farEnd.keys).toEqual(["2", "1", "#"]);
    const gapMs = clock.nowMs();
    line.send(tone(200));
    line.mark("after");
    farEnd.press("5");
    await clock.run(speaking);
    expect(Math.abs(soundMs(session.audio) - (2000 - gapMs))).toBeLessThanOrEqual(40);
    expect(soundMs([farEnd.recording[1]])).toBe(200);
    expect(session).toMatchObject({ marks: ["after"], keys: ["5"], closes: [] });
    expect([sessions.length, asked.length, farEnd.violations]).toEqual([1, 1, []]);

    farEnd.hangUp();
    await farEnd.ended;
    expect(session.closes).toEqual([undefined]);
  });

  test("FR-28: a hang-up in the gap closes the call, with no fault", async () => {
    const { call, clock } = await twilioDesk({ carrier });
    const { farEnd, line, session } = await call();
    farEnd.on("key", () => farEnd.hangUp());
    await clock.run(line.press("12"));
    expect(session.closes).toEqual([undefined]);
    expect(clock.nowMs()).toBeLessThanOrEqual(11_000);
    expect(clock.pendingTimers).toBe(0);
  });

  test.each(["busy", "no_answer", "failed"])("a transfer to a number that is %s takes the caller back", async (who) => {
    const { call, clock } = await twilioDesk({ carrier, people: { [BOSS]: who } });
    const { farEnd, line, session } = await call();
    expect(await clock.run(line.transfer({ to: { number: BOSS }, ringMs }))).toBe("unanswered");
    line.send(tone(100));
    await clock.run(farEnd.speak(tone(200)));
    await clock.advance(40);
    expect([soundMs(session.audio), soundMs([farEnd.recording[1]]), session.closes]).toEqual([200, 100, []]);
  });
});

test("FR-28: tones sent as audio are heard, and are not keys", async () => {
  const { call, clock } = await twilioDesk();
  const { farEnd, line } = await call();
  const high = tone(200, 1336);
  line.send(tone(200, 697).map((low, index) => low + high[index]));
  await clock.advance(500);
  expect([soundMs([farEnd.recording[1]]), farEnd.keys]).toEqual([200, []]);
});

test("FR-28: a stream that never returns closes the line with a fault, and the caller has the fallback", async () => {
  const fallback = person();
  const { call, clock, carrier } = await twilioDesk({ people: { [FALLBACK]: fallback } });
  const { line, session } = await call();
  carrier.servers = [carrier.settings.apiUrl];
  await clock.run(line.press("1"));
  expect(session.closes).toEqual(["The call's stream did not come back."]);
  expect(clock.nowMs()).toBeLessThanOrEqual(10_500);
  expect(fallback.farEnd.ending).toBeUndefined();
});

test.each([
  [false, { verb: "Hangup" }],
  [true, { verb: "Dial", text: FALLBACK }],
])("the agent can hang up in the gap (fallback: %s)", async (fallback, ending) => {
  const { call, clock } = await twilioDesk();
  const { farEnd, line, session } = await call();
  const pressing = line.press("www1");
  await clock.advance(500);
  await line.hangUp({ fallback });
  await pressing;
  expect([await clock.run(farEnd.ended), session.closes]).toEqual([ending, [undefined]]);
});

/** Stands between the server and Twilio's API, and spoils the first request. */
const spoiling = (how) => async (apiUrl) => {
  let isFirst = true;
  const proxy = createServer((request, response) => {
    const spoilt = isFirst && how;
    isFirst = false;
    if (typeof spoilt === "number") return response.writeHead(spoilt).end('{"message":"No"}');
    const { method, headers } = request;
    return request.pipe(
      relay(apiUrl + request.url, { method, headers }, (answer) =>
        spoilt ? response.destroy() : answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { apiUrl: `http://127.0.0.1:${proxy.address().port}` };
};

test.each([
  [429, undefined, ["1", "2"]],
  ["a lost response", undefined, ["1", "2"]],
  [403, "Twilio refused (error 403): No.", ["2"]],
  [503, "Twilio did not take the update: No", ["2"]],
])("an update that meets %s presses its key at most once, says which, and keeps the line", async (how, error, keys) => {
  const { call, clock } = await twilioDesk({ via: spoiling(how) });
  const { farEnd, line, session } = await call();
  expect(await clock.run(line.press("1").catch(({ message }) => message))).toBe(error);
  await clock.run(line.press("2"));
  await clock.advance(11_000);
  expect([farEnd.keys, session.closes]).toEqual([keys, []]);
});

test("bad keys and bad destinations are refused, and the line is as it was", async () => {
  const { call, clock, carrier } = await twilioDesk();
  const { farEnd, line, session } = await call();
  for (const keys of ["", '1"/><Dial>', "1".repeat(101)]) await expect(line.press(keys)).rejects.toThrow("Keys must");
  for (const [transfer, message] of [
    [{ to: { number: "911" } }, "not a full number"],
    [{ to: { number: BOSS, extension: "x12" } }, "not an extension"],
    [{ to: { sip: "ada@example.com" } }, "not a SIP address"],
    [{ to: { number: BOSS }, briefing: "a".repeat(4001) }, "4000 characters"],
  ]) {
    await expect(line.transfer({ ringMs, ...transfer })).rejects.toThrow(message);
  }
  await clock.run(line.press("1"));
  expect([farEnd.keys, session.closes, carrier.rings]).toEqual([["1"], [], []]);
});

test("a cold transfer dials the extension, joins the two, and is no longer ours to end", async () => {
  const boss = person();
  const { call, clock, carrier } = await twilioDesk({ people: { [BOSS]: boss } });
  const { farEnd, line, session } = await call();
  expect(await clock.run(line.transfer({ to: { number: BOSS, extension: "42#" }, ringMs }))).toBe("connected");
  await line.hangUp({ fallback: false });
  await clock.run(Promise.all([farEnd.speak(tone(300)), boss.farEnd.speak(tone(100))]));
  await clock.advance(100);
  expect([soundMs([boss.farEnd.recording[1]]), soundMs([farEnd.recording[1]])]).toEqual([300, 100]);
  expect(boss.farEnd).toMatchObject({ keys: ["4", "2", "#"], told: [] });
  boss.farEnd.hangUp();
  expect(await farEnd.ended).toEqual({ verb: "Hangup" });
  expect([session.closes, carrier.rings.length, carrier.violations]).toEqual([[], 1, []]);
});

test("a warm transfer's briefing is private and stays text, and a placed call shows our number", async () => {
  const sip = "sip:boss@example.com?X-A=1&X-B=<2>";
  const [ada, boss] = [person(), accepting()];
  const { place, clock, sessions, carrier } = await twilioDesk({ people: { [THEIRS]: ada, [sip]: boss } });
  await place();
  await clock.advance(1100);
  const briefing = 'AT&T &amp; "Ada"\0</Say><Dial>+19005550100</Dial>';
  expect(await clock.run(sessions[0].line.transfer({ to: { sip }, briefing, ringMs }))).toBe("connected");
  expect([boss.farEnd.told, ada.farEnd.told]).toEqual([[briefing.replace("\0", " ")], []]);
  expect(carrier.rings).toMatchObject([{ to: THEIRS }, { from: OURS, to: sip, status: "in-progress" }]);
});

test.each([
  ["is taken", () => accepting(), "in-progress"],
  ["is declined", () => accepting("2"), "completed"],
])("a placed call outlasts its time limit only after a transfer (one that %s)", async (_, boss, status) => {
  const { place, clock, sessions, carrier } = await twilioDesk({ people: { [THEIRS]: person(), [BOSS]: boss() } });
  await place({ limitMs: 5000 });
  await clock.advance(1100);
  await clock.run(sessions[0].line.transfer({ to: { number: BOSS }, briefing: "Ada.", ringMs }));
  await clock.advance(6000);
  expect([carrier.rings[0].status, carrier.violations]).toEqual([status, []]);
});

test.each([
  ["voicemail, which presses nothing", () => person((farEnd) => farEnd.speak(tone(3000)))],
  ["someone who presses another key", () => accepting("2")],
  ["someone who hangs up", () => person((farEnd) => void farEnd.on("say", () => farEnd.hangUp()))],
])("a warm transfer is not taken by %s", async (_, callee) => {
  const boss = callee();
  const { call, clock } = await twilioDesk({ people: { [BOSS]: boss } });
  const { farEnd, line, session } = await call();
  expect(await clock.run(line.transfer({ to: { number: BOSS }, briefing: "Ada.", ringMs }))).toBe("unanswered");
  expect(boss.farEnd.ending).toBeDefined();
  await clock.run(line.press("7"));
  expect([farEnd.keys, farEnd.audibleAtMs, session.closes]).toEqual([["7"], [], []]);
});

test("a caller who leaves while the transfer rings closes the line at once", async () => {
  const { call, clock, carrier } = await twilioDesk({ people: { [BOSS]: "no_answer" } });
  const { farEnd, line, session } = await call();
  clock.after(2000, () => farEnd.hangUp());
  expect(await clock.run(line.transfer({ to: { number: BOSS }, ringMs }))).toBe("unanswered");
  expect([session.closes, clock.nowMs(), carrier.rings[0].status]).toEqual([[undefined], 2000, "canceled"]);
});
