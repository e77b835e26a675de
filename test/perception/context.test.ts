import { afterAll, expect, test } from "vitest";
import { concat } from "#audio";
import { realClock } from "#core";
import { comparableWords } from "#language";
import { EmbeddedSpeech, hear, say } from "#runtime";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());
const voice = await speech.voice(realClock(), "john");
const spoken = async (text) => (await say(voice, text)).samples;

async function turnsIn(audio, context) {
  const turns = [];
  for await (const event of hear(speech, await audio, context)) if (event.type === "speak_end") turns.push(event);
  return turns;
}
const textOf = async (audio, context) => (await turnsIn(audio, context)).map(({ text }) => text).join(" ");

test.each(["vocabulary", "recent"])("a name in the %s is written as it is there", async (list) => {
  const audio = spoken("I would like to see Doctor Lindqvist.");
  expect(await textOf(audio, {})).not.toContain("Lindqvist");
  expect(await textOf(audio, { [list]: ["Dr. Lindqvist"] })).toContain("Lindqvist");
});

test("a vocabulary puts no words into speech or noise that lacks them", async () => {
  const vocabulary = ["Lindqvist", "Tabor", "Brook", "Sundance", "Evelyn", "metformin"];
  const text = "I would like to book a table for Sunday evening.";
  expect(await textOf(spoken(text), { vocabulary })).toBe(text);
  const hiss = Float32Array.from({ length: 16_000 }, (_, i) => 0.2 * Math.sin(i * i));
  expect(await textOf(hiss, { vocabulary, expected: { kind: "digits" } })).toBe("");
});

test.each([
  ["digits", "Five.", "5"],
  ["digits", "Four one five, double five, oh two.", "4155502"],
  ["spelling", "M-A-R-T-I-N", "MARTIN"],
  ["email", "It's mary dot smith at gmail dot com.", "mary.smith@gmail.com"],
  ["money", "A hundred and twenty dollars.", 120],
])("%s: %j comes out as %j, with a confidence", async (kind, text, value) => {
  const turns = await turnsIn(spoken(text), { expected: { kind } });
  expect(turns).toMatchObject([{ value, confidence: expect.toSatisfy((chance) => chance > 0.3 && chance <= 1) }]);
});

test.each(["Can I talk to a person?", "Sorry, what?", "I don't have one with me."])(
  "%j is heard as it is, though digits were asked for",
  async (text) => {
    const heard = await textOf(spoken(text), { expected: { kind: "digits" } });
    expect(comparableWords(heard)).toEqual(comparableWords(text));
  },
);

test("speech with no pause in it is heard whole across the cuts", async () => {
  const lines = [
    "we moved to the city in the spring of last year and since then",
    "the bill has gone up every single month although nobody in the house",
    "watches television any more and when my husband called about it",
    "he was told that someone would write to us within a week but",
    "the letter never came and now we have been charged again",
    "so we would like to close the account before the end of the summer",
  ];
  const parts = await Promise.all(lines.map((line) => say(voice, line)));
  const audio = concat(parts.map(({ samples, words }) => samples.subarray(0, words.at(-1).endMs * 8)));
  expect(audio.length / 8000).toBeGreaterThan(14);
  const [heard, said] = [await textOf(audio, {}), lines.join(" ")].map(comparableWords);
  expect(Math.abs(heard.length - said.length)).toBeLessThanOrEqual(1);
  expect(said.filter((word) => !heard.includes(word)).length).toBeLessThanOrEqual(3);
});
