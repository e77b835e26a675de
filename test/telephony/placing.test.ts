import { expect, test } from "vitest";
import { CarrierRefusal } from "#core";
import { twilioCarrier } from "#telephony";
import { FALLBACK, OURS, person, signedPost, soon, soundMs, THEIRS, tone, twilioDesk } from "./desk.ts";

const statuses = (reports) => reports.map(({ status }) => status);

test("a placed call rings, reaches the switchboard with its attempt, carries audio and is reported", async () => {
  const ada = person((farEnd) => farEnd.speak(tone(500)));
  const { place, clock, asked, sessions, reports, twilio, carrier } = await twilioDesk({ people: { [THEIRS]: ada } });
  const { carrierId, status } = await place();
  expect(status).toBe("queued");
  await clock.advance(1100);
  expect(asked).toEqual([{ carrierId, from: OURS, to: THEIRS, vars: {}, attemptId: "a 1&2" }]);
  sessions[0].line.send(tone(300));
  await clock.advance(1500);
  expect([soundMs(sessions[0].audio), soundMs([ada.farEnd.recording[1]])]).toEqual([500, 300]);
  expect(await twilio.fetch(carrierId)).toEqual({ carrierId, status: "in_progress" });

  await sessions[0].line.hangUp({ fallback: false });
  await clock.advance(100);
  expect(await ada.farEnd.ended).toEqual({ verb: "Hangup" });
  expect(statuses(reports)).toEqual(["queued", "ringing", "in_progress", "completed"]);
  expect(reports.at(-1)).toEqual({ attemptId: "a 1&2", carrierId, status: "completed", durationMs: 2000 });
  expect(carrier.rings).toMatchObject([{ to: THEIRS, attemptId: "a 1&2", status: "completed" }]);
  expect(carrier.violations).toEqual([]);
});

test.each(["busy", "no_answer", "failed"])("a number that is %s is reported so", async (outcome) => {
  const { place, clock, asked, reports } = await twilioDesk({ people: { [THEIRS]: outcome } });
  await place();
  await clock.advance(31_000);
  expect([reports.at(-1).status, asked]).toEqual([outcome, []]);
});

test("the carrier ends a call at its limit", async () => {
  const { place, clock, sessions } = await twilioDesk({ people: { [THEIRS]: person() } });
  await place({ limitMs: 2000 });
  await clock.advance(2900);
  expect(sessions[0].closes).toEqual([]);
  await clock.advance(200);
  expect(sessions[0].closes).toEqual([undefined]);
});

test("refusals say whether they concern the number, the rate or the account, and ring nobody", async () => {
  const { place, carrier, clock } = await twilioDesk({ people: { "+19005550100": "barred", [THEIRS]: "invalid" } });
  const placement = { attemptId: "a", from: OURS, to: FALLBACK, ringMs: 1, limitMs: 1 };
  const about = (placing) => placing.catch((error) => error instanceof CarrierRefusal && error.about);
  expect(await about(place())).toBe("number");
  expect(await about(place({ to: "+19005550100" }))).toBe("number");
  expect(await about(place({ to: "911" }))).toBe("number");
  expect(await about(place({ from: "me" }))).toBe("account");
  await expect(twilioCarrier({ ...carrier.settings, authToken: "x" }).place(placement)).rejects.toMatchObject({
    about: "account",
    message: "Twilio refused (error 20003): Authenticate. Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN.",
  });
  carrier.faults.throttled = 1;
  expect(await about(place({ to: FALLBACK }))).toBe("rate");
  await clock.advance(5000);
  expect(carrier.rings).toEqual([]);
  await carrier.close();
  expect(await about(place()), "a connection that never opened").toBe("rate");
  expect(() => twilioCarrier({ authToken: "x" })).toThrow("set TWILIO_ACCOUNT_SID and SEALINE_PUBLIC_URL.");
});

test("FR-29: a lost response is no refusal, is not retried, and the call can be found while it is queued", async () => {
  const { place, carrier, clock, twilio } = await twilioDesk({ people: { [THEIRS]: "no_answer" } });
  const earlier = await place();
  await clock.advance(2500);
  await place({ to: FALLBACK });
  const since = clock.date();
  carrier.faults.lostResponses = 1;
  expect(await place({ attemptId: "lost" }).catch((error) => error)).not.toBeInstanceOf(CarrierRefusal);
  const found = await twilio.find({ from: OURS, to: THEIRS, since });
  expect(statuses(found)).toEqual(["queued"]);
  expect(await twilio.find({ from: OURS, to: THEIRS, since: new Date(0) })).toMatchObject([
    found[0],
    { carrierId: earlier.carrierId },
  ]);
  await clock.advance(60_000);
  expect(carrier.rings.filter(({ attemptId }) => attemptId === "lost")).toMatchObject([
    { callSid: found[0].carrierId },
  ]);
});

test("calls past the account's rate wait in a queue, and can be ended there, while ringing, or twice", async () => {
  const { place, carrier, clock, twilio } = await twilioDesk({ people: { [THEIRS]: "no_answer" } });
  const calls = [await place(), await place(), await place(), await place()];
  await twilio.end(calls[3].carrierId);
  await clock.advance(5000);
  expect([carrier.largestQueue, carrier.rings.map(({ atMs }) => atMs)]).toEqual([3, [0, 1000, 2000]]);
  for (const _ of [1, 2]) await twilio.end(calls[0].carrierId);
  const fetched = await Promise.all(calls.map(({ carrierId }) => twilio.fetch(carrierId)));
  expect(statuses(fetched)).toEqual(["canceled", "ringing", "ringing", "canceled"]);
});

test("reports that are late, doubled and out of order all arrive", async () => {
  const carrier = { callsPerSecond: 100, faults: { lateMs: 5000, doubled: 0.5 } };
  const { place, clock, reports } = await twilioDesk({ people: { [THEIRS]: "busy" }, carrier });
  const attempts = [..."abcdefghij"];
  for (const attemptId of attempts) await place({ attemptId });
  await clock.advance(6000);
  const seen = attempts.map((id) => statuses(reports.filter(({ attemptId }) => attemptId === id)));
  expect(seen.map((each) => [...new Set(each)].sort())).toEqual(attempts.map(() => ["busy", "queued"]));
  expect(seen.some((each) => each[0] === "busy") && seen.some((each) => each.length > 2)).toBe(true);
});

test.each([
  [5, 0],
  [6, 1],
])("a report that fails %i times is lost %i times", async (failures, lost) => {
  let tries = 0;
  const onReport = async (_, { status }) => {
    if (status === "busy" && ++tries <= failures) throw new Error("the database is down");
  };
  const { place, clock, carrier, logged } = await twilioDesk({ people: { [THEIRS]: "busy" }, onReport });
  await place();
  await clock.advance(1000);
  expect([tries, carrier.lostReports]).toEqual([6, lost]);
  expect(logged).toContain("Cannot take a call's status: the database is down");
});

test.each([
  ["no agent", () => undefined],
  ["a full server", () => ({ fallback: FALLBACK })],
  ["an error", () => Promise.reject(new Error("down"))],
])("an attempt that meets %s is hung up, and never sent to the fallback", async (_, answer) => {
  const ada = person();
  const { place, clock, carrier } = await twilioDesk({ people: { [THEIRS]: ada }, answer });
  await place();
  await clock.advance(2000);
  expect([await ada.farEnd.ended, carrier.rings.length]).toEqual([{ verb: "Hangup" }, 1]);
});

test("a placed call that the agent cannot go on with gets an apology", async () => {
  const ada = person();
  const { place, clock, carrier, sessions } = await twilioDesk({ people: { [THEIRS]: ada } });
  await place();
  await clock.advance(1100);
  await sessions[0].line.hangUp({ fallback: true });
  expect(await ada.farEnd.ended).toMatchObject({ verb: "Say", text: expect.stringMatching(/^Sorry, this automated/) });
  expect(carrier.rings).toHaveLength(1);
});

test("an answer webhook that comes again, at any time, starts no second session", async () => {
  const server = await twilioDesk();
  const again = () => signedPost(server, "/twilio/answer?attemptId=a", { CallSid: "CA1", From: OURS, To: THEIRS });
  const [first, second] = await Promise.all([again(), again()]);
  expect(second).toBe(first);

  const socket = await server.carrier.openStream(server.url, /url="(.*?)"/.exec(first)[1]);
  const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
  socket.send(JSON.stringify({ event: "start", start: { callSid: "CA1", streamSid: "MZ1", mediaFormat } }));
  await soon(() => server.sessions.length).toBe(1);
  expect(await again()).toBe("409 This call is already connected.");
  socket.close();
  await soon(() => server.sessions[0].closes.length).toBe(1);
  expect(await again()).toMatch(/^200 .*<Response><Hangup\/><\/Response>$/);
  expect(server.asked).toHaveLength(1);
});

test.each(["answer?attemptId=a", "status?attemptId=a", "transfer/self/1/ended", "transfer/self/1/briefing"])(
  "/twilio/%s needs a signature",
  async (route) => {
    const server = await twilioDesk();
    const form = { CallSid: "CA1", CallStatus: "completed" };
    expect(await signedPost(server, `/twilio/${route}`, form, { "x-twilio-signature": "AAAA" })).toMatch(/^403/);
    expect([server.asked, server.reports]).toEqual([[], []]);
    expect(await signedPost(server, `/twilio/${route}`, form)).toMatch(/^20[04]/);
  },
);
