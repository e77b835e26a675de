import { expect, test } from "vitest";
import { DEFAULT_PLAYOUT_LIMITS, sleep } from "#core";
import { answeredCall } from "../support/fake-call.ts";
import { fakeVoice } from "../support/fake-speech.ts";

const words = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`).join(" ");
const LONG = `${words("A", 5)}. ${words("B", 10)}. ${words("C", 25)}.`;
const longReply = [{ when: "wait", say: "Yes?" }, { say: LONG }];

async function intoLongReply(afterMs, options) {
  const call = await answeredCall({ script: longReply, ...options });
  await call.say("tell me everything please");
  await call.untilAudible();
  await call.wait(afterMs);
  return call;
}

const onsetsMs = Array.from({ length: 16 }, (_, index) => index * 40 - 300);

test.each(onsetsMs)("FR-06: a surname %i ms from the first audio gets one reply, to the full name", async (onsetMs) => {
  const model = (clock) => ({
    async *stream({ messages }, signal) {
      await sleep(clock, 300, signal);
      const knowsBoth = /Ada.*Lovelace/s.test(messages.map(({ text }) => text).join(" "));
      yield { type: "text", text: knowsBoth ? "Welcome, Ada Lovelace." : "Pleased to meet you, whoever you are." };
    },
  });
  const options = { greeting: "What is your name?", model };
  const rehearsal = await answeredCall(options);
  await rehearsal.say("Ada");
  await rehearsal.untilAudible();

  const call = await answeredCall(options);
  await call.say("Ada");
  await call.wait(rehearsal.clock.nowMs() + onsetMs - call.clock.nowMs());
  await call.say("Lovelace");
  await call.untilQuiet();

  expect(call.events("generation_start").at(-1).said.text).toBe("Ada Lovelace");
  expect(call.events("generation_end").filter(({ how }) => how === "finished")).toHaveLength(1);
  expect(call.heard()).toMatch(/^What is your name\? (?:Pleased )?(?:to )?Welcome, Ada Lovelace\.$/);
});

test.each([100, 300, 450])("FR-07: a cough %i ms after the question does not cost the answer", async (afterMs) => {
  const call = await answeredCall({ script: [{ say: "At nine." }] });
  await call.say("when do you open");
  await call.wait(afterMs);
  await call.cough(300);
  await call.untilQuiet();
  expect(call.heard()).toBe("Hello? At nine.");
  expect(call.requests).toHaveLength(1);
});

test("FR-08: mm-hm pauses the reply, which then goes on from the cut word", async () => {
  const call = await intoLongReply(1500);
  await call.say("mm-hm");
  await call.untilQuiet();
  expect(call.clearsAtMs).toHaveLength(1);
  expect(call.heard()).toBe(`Hello? ${LONG}`);
  expect(call.events("turn")).toHaveLength(1);
});

test("FR-08: mm-hm over the end of a question is no answer, and wait stops the reply", async () => {
  const question = await answeredCall({ script: [{ say: `${words("A", 10)}. Shall I book?` }] });
  await question.say("book it please");
  await question.untilAudible();
  await question.wait(2300);
  await question.say("mm-hm");
  await question.wait(3000);
  expect(question.events("turn")).toHaveLength(1);

  const call = await intoLongReply(1500);
  await call.say("wait");
  await call.untilQuiet();
  expect(call.heard()).toMatch(/ B\d Yes\?$/);
});

test.each([
  ["a lasting noise", 1, 6000, 0],
  ["barking", 10, 300, 400],
])("%s does not keep the agent paused, and words still stop it", async (_, count, noiseMs, gapMs) => {
  const call = await intoLongReply(800);
  for (let bark = 0; bark < count; bark++) {
    await call.cough(noiseMs);
    await call.wait(gapMs);
  }
  expect(call.heard()).toContain("B10. C1 C2");
  expect(call.events("cut")).toEqual([]);
  await call.say("wait");
  await call.untilQuiet();
  expect(call.heard()).toMatch(/ C\d+ Yes\?$/);
});

test("long speech keeps the agent paused when the recogniser gives no words until the pause", async () => {
  const recognizer = () => ({
    open(emit) {
      const settle = () => emit({ text: "tell me everything please", confidence: 0.9, settled: true });
      return { hear() {}, steer() {}, settle, reset() {}, close() {} };
    },
  });
  const call = await intoLongReply(800, { recognizer });
  const onsetMs = call.clock.nowMs();
  await call.cough(5000);
  expect(call.audibleAtMs.at(-1) - onsetMs).toBeLessThan(250);
});

test.each([
  ["a hum", 0.5, 0],
  ["a hum", 0.9, 1],
  ["a vowel", 0.5, 1],
])("words read into %s with a confidence of %d end the reply %i times", async (sound, confidence, cuts) => {
  let heard = { text: "tell me everything please", confidence: 0.9 };
  const recognizer = () => ({
    open: (emit) => ({
      hear() {},
      steer() {},
      settle: () => emit({ ...heard, settled: true }),
      reset() {},
      close() {},
    }),
  });
  const call = await intoLongReply(1500, { recognizer });
  heard = { text: "Oh, no.", confidence };
  const tone = (hz, index) => Math.sin((2 * Math.PI * hz * index) / 8000);
  const formant = sound === "a vowel" ? 0.4 : 0;
  await call.play(Float32Array.from({ length: 4000 }, (_, i) => 0.6 * tone(200, i) + formant * tone(1200, i)));
  await call.wait(1000);
  expect(call.events("cut")).toHaveLength(cuts);
});

test.each([
  [700, []],
  [2300, ["yes"]],
])("a yes %i ms into a read-back is an answer only if the question was about to end", async (afterMs, answers) => {
  const call = await answeredCall({ script: [{ say: `${words("A", 10)}. Shall I book?` }] });
  await call.say("book it please");
  await call.untilAudible();
  await call.wait(afterMs);
  await call.say("yes");
  await call.wait(3000);
  expect(
    call
      .events("turn")
      .slice(1)
      .map(({ text }) => text),
  ).toEqual(answers);
});

test("FR-10: a reply that was sent whole long ago still stops within 300 ms", async () => {
  const call = await intoLongReply(3000, { playoutLimits: { ...DEFAULT_PLAYOUT_LIMITS, leadMs: 60_000 } });
  expect(call.sent.at(-1)).toMatchObject({ word: "C25." });
  expect(call.clock.nowMs() - call.sent.at(-1).atMs).toBeGreaterThan(2000);

  const onsetMs = call.clock.nowMs();
  await call.say("wait a second");
  expect(call.clearsAtMs).toHaveLength(1);
  expect(call.audibleAtMs.at(-1) - onsetMs).toBeLessThan(300);
  await call.untilQuiet();
  expect(call.heard()).toMatch(/B10\. Yes\?$/);
});

test("synthesis stays only a little ahead of playback", async () => {
  const call = await intoLongReply(1000);
  expect(call.sent.length).toBeLessThan(20);
});

test("FR-11: audio that a voice delivers after it was cancelled is never sent", async () => {
  const call = await answeredCall({
    voice: (lexicon, clock) => fakeVoice(lexicon, clock, { chunkMs: 1000, ignoresCancel: true }),
    fillers: false,
    script: [{ when: "wait", say: "Fresh." }, { say: "Stale." }],
  });
  await call.say("tell me please");
  await call.until(() => call.events("utterance").length === 2);
  await call.say("wait");
  await call.untilQuiet();
  expect(call.sent.map(({ word }) => word)).toEqual(["Hello?", "Fresh."]);
});

test("FR-12: a reply cut as it starts leaves no words in the history", async () => {
  const call = await intoLongReply(20);
  await call.say("wait");
  await call.untilQuiet();
  expect(call.history().map(({ text }) => text)).toEqual(["Hello?", "tell me everything please wait", "Yes?"]);
  expect(call.events("utterance_end").filter(({ cut }) => cut)).toMatchObject([
    { heard: "" },
    { heard: "" },
    { heard: "" },
  ]);
});

test.each([0, 500])(
  "FR-12: a reply cut in sentence two, with playback %i ms late, is kept to the word",
  async (late) => {
    const call = await intoLongReply(1900, { playbackLateMs: late });
    await call.say("wait");
    await call.untilQuiet();

    const kept = call.history()[2];
    expect(kept).toMatchObject({ role: "agent", cut: true, text: expect.stringMatching(/A5\. B1 B2 B3 B4( B5)?$/) });
    expect(call.heard()).toContain(kept.text);
    expect(call.requests.at(-1).messages.at(-2).text).toBe(`${kept.text}<interrupted/>`);
  },
);

test("a key stops the agent at once", async () => {
  const call = await intoLongReply(1000);
  call.call.key("5");
  expect(call.clearsAtMs).toEqual([call.clock.nowMs()]);
});
