import { expect, test } from "vitest";
import { answeredCall } from "../support/fake-call.ts";

/** A recogniser that says what the test tells it to, when it tells it to. */
function puppet() {
  const strings = { onSettle() {} };
  const recognizer = () => ({
    open(emit) {
      strings.offer = (text, confidence = 0.9) => emit({ text, confidence, settled: true });
      return { hear() {}, steer() {}, settle: () => strings.onSettle(), reset() {}, close() {} };
    },
  });
  return { strings, recognizer };
}

async function delayAfter(call, speaking) {
  await speaking;
  const endMs = call.clock.nowMs();
  await call.untilAudible();
  return call.clock.nowMs() - endMs;
}

test("FR-01: a short yes that voice activity misses is answered as fast as one that it finds", async () => {
  const delays = [];
  for (const voiced of [true, false]) {
    const call = await answeredCall({ greeting: "Shall I go ahead?" });
    delays.push(await delayAfter(call, call.say("yes", { ms: 150, voiced })));
    expect(call.events("turn")).toMatchObject([{ text: "yes" }]);
  }
  expect(delays[1]).toBeLessThanOrEqual(delays[0] + 40);
  expect(delays[1]).toBeLessThan(700);
});

test("FR-02: digits dictated in groups are one turn", async () => {
  const call = await answeredCall({ greeting: "What is your phone number?" });
  const audibleBefore = call.audibleAtMs.length;
  for (const group of ["four one five", "five five five"]) {
    await call.say(group);
    await call.wait(900);
  }
  await call.say("zero one two three");
  expect(call.audibleAtMs).toHaveLength(audibleBefore);
  expect(await delayAfter(call)).toBeLessThan(700);
  expect(call.events("turn")).toMatchObject([{ text: "four one five five five five zero one two three" }]);
});

test("FR-02: a plain no in place of the digits is answered quickly", async () => {
  const call = await answeredCall({ greeting: "Can I have your phone number?" });
  expect(await delayAfter(call, call.say("no"))).toBeLessThan(700);
});

test("dictation that the recogniser has no words for yet stays one turn", async () => {
  const call = await answeredCall({ greeting: "How do you spell that?" });
  await call.cough(300);
  await call.wait(900);
  await call.say("b y r");
  await call.untilQuiet();
  expect(call.events("speak_end")).toMatchObject([{ text: "b y r" }]);
});

test.each([
  ["within the turn", "book it for", "book it for Friday"],
  ["after the turn has ended", "book it please", "Friday"],
])("FR-03: words finalised late, %s, get one reply and one tool run", async (_, first, late) => {
  const { strings, recognizer } = puppet();
  const call = await answeredCall({
    recognizer,
    fillers: false,
    tools: { book: {} },
    script: [
      { call: { name: "book" }, afterMs: 600 },
      { afterTool: "book", say: "Booked." },
    ],
  });
  strings.onSettle = () => strings.offer(first);
  await call.cough(800);
  await call.wait(500);
  strings.offer(late);
  await call.untilQuiet();

  expect(call.history().filter(({ role }) => role === "caller")).toMatchObject([
    { text: expect.stringMatching(/^book it \w+ Friday$/) },
  ]);
  expect(call.heard()).toBe("Hello? Booked.");
  expect(call.toolRuns).toHaveLength(1);
});

test("FR-04: five minutes of unbroken sound get decisions, bounded clips and an end", async () => {
  const call = await answeredCall({ limits: { callMs: 240_000 } });
  for (let second = 0; second < 300; second++) await call.say("blah", { ms: 1000 });

  const turnEndsMs = call.events("speak_end").map(({ atMs }) => atMs);
  expect(turnEndsMs.length).toBeGreaterThanOrEqual(3);
  expect(turnEndsMs[0]).toBeLessThan(62_000);
  expect(Math.max(...call.clips)).toBeLessThan(15_000);
  expect(await call.call.ended).toBe("time_limit");
  expect(call.heard()).toContain("time limit for this call. Goodbye.");
});

test("FR-23: words offered for silence or hiss make no turn, and the same words spoken do", async () => {
  const { strings, recognizer } = puppet();
  const call = await answeredCall({ recognizer, greeting: "Is that right?", limits: { idleMs: 60_000 } });
  strings.onSettle = () => strings.offer("thank you");
  for (const level of [0, 0.03]) {
    for (let round = 0; round < 3; round++) {
      await call.play(Float32Array.from({ length: 40_000 }, (_, index) => level * Math.sin(index * index)));
      strings.offer("thank you");
    }
  }
  await call.say("", { ms: 200, voiced: false });
  await call.wait(1000);
  expect(call.events("speak_start")).toEqual([]);
  expect(call.requests).toEqual([]);

  await call.say("thank you");
  await call.untilQuiet();
  expect(call.events("turn")).toMatchObject([{ text: "thank you" }]);
});

test("a lone yes that the recogniser is unsure of is not taken for one", async () => {
  const { strings, recognizer } = puppet();
  const call = await answeredCall({ recognizer, greeting: "Shall I send the money?" });
  strings.onSettle = () => strings.offer("Yeah.", 0.5);
  await call.cough(400);
  await call.untilQuiet();
  expect(call.events("turn")).toEqual([]);
});

test("FR-15: the model starts at the caller's pause, and is superseded when they go on", async () => {
  const call = await answeredCall({
    tools: { cancel: {} },
    script: [
      { when: "keep it", say: "Kept." },
      { say: "Cancelling.", call: { name: "cancel" }, afterMs: 50 },
    ],
  });
  await call.say("cancel my order");
  await call.wait(700);
  expect(call.events("turn")).toEqual([]);
  expect(call.events("tool_request")).toHaveLength(1);
  await call.say("no keep it");
  await call.untilQuiet();

  expect(call.requests[0].signal.aborted).toBe(true);
  expect(call.events("generation_end").map(({ how }) => how)).toEqual(["superseded", "finished"]);
  expect(call.toolRuns).toEqual([]);
  expect(call.heard()).toBe("Hello? Kept.");
  expect(JSON.stringify(call.requests.at(-1).messages)).not.toContain("Cancelling");
});

test("a turn ends even when the line stops delivering audio in the middle of it", async () => {
  const call = await answeredCall();
  await call.say("I need some help with this");
  call.stopLine();
  await call.wait(4000);
  expect(call.events("commit")).toHaveLength(1);
});

test("keys are gathered to the expected length, to #, or until they stop", async () => {
  const call = await answeredCall({ greeting: "What is your zip code?", script: [{ say: "What is your PIN?" }] });
  for (const keys of ["94110#", "12#", "77"]) {
    for (const key of keys) call.call.key(key);
    await call.untilQuiet();
  }
  expect(call.events("turn").map(({ keys }) => keys)).toEqual(["94110", "12", "77"]);
});
