import { afterAll, expect, test } from "vitest";
import { levelDb } from "#audio";
import { Inference } from "#inference";
import { comparableWords } from "#language";
import { loadTranscriber } from "#perception";
import { DEFAULT_VOICE, loadVoice, withPronunciations } from "#voice";
import { heardOverLine, roundTrip, valueSentences } from "../../scripts/value-round-trip.ts";
import { pitchesHz, typicalPitchHz } from "./pitch.ts";
import { say } from "./say.ts";

const SENTENCE = "Your table is ready on Friday evening.";

const inference = new Inference();
afterAll(() => inference.close());
const [voice, transcriber] = await Promise.all([loadVoice(inference, DEFAULT_VOICE), loadTranscriber(inference)]);
const plain = await say(voice, SENTENCE);
/** The melody of one sentence moves by 3% with any change of timing, so pitch is measured over three. */
const LONGER = `${SENTENCE} We will hold it until nine. Please bring your card along.`;
const plainPitchHz = typicalPitchHz((await say(voice, LONGER)).samples);
const heardIn = async (samples) => comparableWords(await heardOverLine(transcriber, samples)).join(" ");
const between = (samples, fromMs, toMs) => samples.subarray(8 * fromMs, 8 * toMs);

test.each([
  // How long it takes with its pause, its least level, and how much of it has a pitch.
  ["THINKING", 900, -30, [200, 500]],
  ["SEARCHING", 900, -30, [200, 500]],
  ["UNCERTAIN", 700, -30, [200, 500]],
  ["BREATH", 450, -42, [0, 0]],
  ["SIGH", 1000, -38, [50, 350]],
  ["CLEAR_THROAT", 700, -32, [50, 300]],
  ["LAUGH:small", 700, -32, [100, 450]],
])("[%s] makes a sound between its neighbours, and is not read out", async (tag, minMs, minDb, [least, most]) => {
  const { samples, words, written } = await say(voice, `Let me look. [${tag}] Your table is ready.`);
  expect(written).toEqual(["Let", "me", "look.", `[${tag}] Your`, "table", "is", "ready."]);
  const sound = between(samples, words[2].endMs + 300, words[3].startMs);
  expect(sound.length / 8).toBeGreaterThan(minMs);
  expect(levelDb(sound)).toBeGreaterThan(minDb);
  expect(levelDb(sound.subarray(-480, -240))).toBeLessThan(-55);
  expect(10 * pitchesHz(sound).length).toBeGreaterThanOrEqual(least);
  expect(10 * pitchesHz(sound).length).toBeLessThanOrEqual(most);
  expect(await heardIn(samples)).toMatch(/^let me look (?:[ahmu]+ )*your table is ready$/);
});

test.each([
  ["EMO:happy", 1.05, 1.07, 2],
  ["EMO:excited", 1.12, 1.1, 3],
  ["EMO:calm", 0.92, 0.97, -2],
  ["EMO:sympathetic", 0.9, 0.96, -3],
  ["EMO:sad", 0.86, 0.93, -4],
  ["EMO:serious", 0.94, 0.94, 1],
  ["STYLE:casual", 1.1, 1.03, 0],
  ["STYLE:formal", 0.92, 0.97, 0],
  ["SPEED:0.8x", 0.8, 1, 0],
  ["SPEED:1.25x", 1.25, 1, 0],
])("[%s] gives a pace of %d, a pitch of %d and %d dB, and the words stay clear", async (tag, speed, pitch, gainDb) => {
  const { samples, words } = await say(voice, `[${tag}] ${SENTENCE}`);
  const speechOf = (take) => between(take.samples, 0, take.words.at(-1).endMs);
  const speech = speechOf({ samples, words });
  expect(Math.abs(speechOf(plain).length / speech.length - speed)).toBeLessThan(0.03);
  const pitchHz = typicalPitchHz((await say(voice, `[${tag}] ${LONGER}`)).samples);
  expect(Math.abs(pitchHz / plainPitchHz - pitch)).toBeLessThan(0.02);
  expect(Math.abs(levelDb(speech) - levelDb(speechOf(plain)) - gainDb)).toBeLessThan(1);
  // The last word's time is right if the sound ends there.
  expect(levelDb(speech.subarray(-1200))).toBeGreaterThan(levelDb(samples.subarray(speech.length + 400)) + 15);
  expect(await heardIn(samples)).toMatch(/^your table(?: i)?s ready on friday evening$/);
});

test("a standing tag holds for later clauses until another replaces it, and a cue is not repeated", async () => {
  const slow = await say(voice, `[SPEED:0.8x] ${SENTENCE}`);
  expect((await say(voice, SENTENCE, { before: "[SIGH] [SPEED:0.8x] Well," })).samples).toEqual(slow.samples);
  expect((await say(voice, SENTENCE, { before: "[EMO:sad] Oh. [EMO:neutral]" })).samples).toEqual(plain.samples);
});

test("a tag that is not understood changes nothing", async () => {
  const text = "[EMO:smug] Your table [WINK] is ready [SPEED:fast] on Friday evening.";
  expect((await say(voice, text)).samples).toEqual(plain.samples);
});

test("a listed word is heard as it is respelled", async () => {
  const { samples, written } = await say(withPronunciations(voice, { Siobhan: "Susan" }), "Ask Dr. Siobhan today.");
  expect(await heardIn(samples)).toContain("doctor susan");
  expect(written).toEqual(["Ask", "Dr.", "Siobhan", "today."]);
});

test("amounts, dates, times and digit strings are recognised again", async () => {
  const missed = [];
  for (const sentence of valueSentences("test", 5)) {
    const { heard, isRight } = await roundTrip(voice, transcriber, sentence);
    if (!isRight) missed.push(`${sentence.text} was heard as ${heard}`);
  }
  expect(missed.length, missed.join("\n")).toBeLessThanOrEqual(1);
});
