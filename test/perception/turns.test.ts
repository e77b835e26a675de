import { afterAll, expect, test } from "vitest";
import { concat } from "#audio";
import { VirtualClock } from "#core";
import { READ_BACK, spokenDigits } from "#language";
import { DEFAULT_TURN_LIMITS, finalityOf, patienceMs, TURN_MODEL } from "#perception";
import { EmbeddedSpeech, hear, say } from "#runtime";
import { Intonation } from "../../packages/perception/turns/intonation.ts";
import { cheapestWaitMs, OVER } from "../../packages/perception/turns/pause-model.ts";
import { pitchOf } from "../../packages/perception/turns/pitch.ts";
import { overlap, rehearsedVoice } from "../../scripts/eval/overlap-call.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const spoken = async (text) => (await say(await speech.voice(new VirtualClock(), "john"), text)).samples;

/** A voice with six harmonics, whose pitch and level are functions of the share of it that has passed. */
function voiced(length, hzAt, gainAt = () => 1) {
  let phase = 0;
  return Float32Array.from({ length }, (_, i) => {
    phase += (2 * Math.PI * hzAt(i / length)) / 8000;
    return 0.1 * gainAt(i / length) * [1, 2, 3, 4, 5, 6].reduce((sum, n) => sum + Math.sin(n * phase) / n, 0);
  });
}

function endingOf(samples) {
  const intonation = new Intonation();
  for (let at = 0; at < samples.length; at += 256) intonation.hear(samples.subarray(at, at + 256));
  return intonation.ending();
}

const level = endingOf(voiced(8192, () => 160));
const falling = endingOf(
  voiced(
    8192,
    (at) => 160 - 250 * Math.max(0, at - 0.8),
    (at) => Math.min(1, 0.05 + 3 * (1 - at)),
  ),
);

test.each([70, 110, 190, 330])("a pitch of %i Hz is found within half a semitone", (hz) => {
  expect(pitchOf(voiced(320, () => hz))).toBeCloseTo(12 * Math.log2(hz / 100), 0);
});

test("silence and hiss have no pitch, and so no ending", () => {
  for (const gain of [0, 0.1]) {
    expect(endingOf(Float32Array.from({ length: 2048 }, (_, i) => gain * Math.sin(i ** 3)))).toBeUndefined();
  }
});

test("the same words get a shorter wait when the voice falls and fades than when it stays level", () => {
  expect(finalityOf(TURN_MODEL.voice, falling)).toBeGreaterThan(finalityOf(TURN_MODEL.voice, level) + 1);
  const waitMs = (ending) =>
    patienceMs({ text: "I'd like to return a parcel.", expected: { kind: "open" }, ending }, DEFAULT_TURN_LIMITS);
  expect(waitMs(falling)).toBeLessThan(waitMs(level));
});

test.each([
  [500, 224],
  [6000, 992],
])("with a one in five chance of more speech in under a second, a cost of %i ms waits %i ms", (costMs, waitMs) => {
  const head = { labels: ["992", OVER], layers: [[[0], [Math.log(4)]]] };
  expect(cheapestWaitMs(head, [], costMs)).toBe(waitMs);
});

test.each([
  ["Friday.", { kind: "date" }, 224, 480],
  ["No.", { kind: "yes_no" }, 224, 480],
  ["Yes, please.", READ_BACK, 500, 600],
  ["Hello, this is Ada.", { kind: "open" }, 1400, 2600],
  ["My knee has been sore.", { kind: "open" }, 700, 1500],
  ["Ich habe meine Karte verloren.", { kind: "open" }, 352, 2000],
  ["我的卡丢了。", { kind: "open" }, 352, 2000],
  ["P-I-T-T", { kind: "spelling" }, 1500, 2600],
  ["Four one five.", { kind: "digits" }, 1500, 2600],
  ["Four one five.", { kind: "digits", length: 10 }, 2600, 2600],
])("whatever the voice does, %s, for %j, waits from %i to %i ms", (text, expected, leastMs, mostMs) => {
  for (const ending of [level, falling, undefined]) {
    const waitMs = (limits) => patienceMs({ text, expected, ending }, { ...DEFAULT_TURN_LIMITS, ...limits });
    expect(waitMs()).toBeGreaterThanOrEqual(leastMs);
    expect(waitMs()).toBeLessThanOrEqual(mostMs);
    expect(waitMs({ minWaitMs: 700, maxWaitMs: 700 })).toBe(700);
  }
});

test("on an errand, a request is given longer", () => {
  const pause = { text: "I'd need a two-year contract.", expected: { kind: "open" }, ending: falling };
  const [answering, calling] = [false, true].map((isErrand) => patienceMs({ ...pause, isErrand }, DEFAULT_TURN_LIMITS));
  expect(calling).toBeGreaterThan(answering);
});

async function turnsIn(samples, expected) {
  const turns = [];
  for await (const event of hear(speech, samples, { expected })) if (event.type === "speak_end") turns.push(event);
  return turns.map(({ text, atMs }) => ({ text, afterMs: atMs - samples.length / 8 }));
}

test("FR-02: with the real models, three groups of digits are one turn, and a no is answered quickly", async () => {
  const expected = { kind: "digits", length: 10 };
  const groups = await Promise.all(["Six one five.", "Seven three six.", "Nine one three seven."].map(spoken));
  const turns = await turnsIn(concat(groups.flatMap((group) => [new Float32Array(900 * 8), group])), expected);
  expect(turns.map(({ text }) => spokenDigits(text))).toEqual(["6157369137"]);
  expect(turns[0].afterMs).toBeLessThan(600);
  const [refusal] = await turnsIn(await spoken("No."), expected);
  expect(refusal.afterMs).toBeLessThan(600);
});

test("the comma after a yes to a read-back does not end the turn", async () => {
  expect(await turnsIn(await spoken("Yes please, but on Friday."), READ_BACK)).toHaveLength(1);
});

test("an afterthought is heard as carrying on from the turn before", async () => {
  const turns = await turnsIn(await spoken("Ten thirty, please."), { kind: "time" });
  expect(turns.map(({ text }) => text).join(" ")).toMatch(/^(Ten thirty|10:30)\W+please\.$/i);
});

test("FR-08: with the real models, an acknowledgement only pauses the agent, and one word stops it", async () => {
  const voice = await rehearsedVoice(speech);
  for (const [text, ended] of [
    ["Uh-huh.", false],
    ["Okay.", false],
    ["Wait.", true],
  ]) {
    const result = await overlap(speech, voice, await spoken(text));
    expect(result, text).toMatchObject({ ended });
    if (ended) expect(result.stopMs, text).toBeLessThanOrEqual(250);
    expect(result.pausedMs).toBeLessThan(1000);
  }
});
