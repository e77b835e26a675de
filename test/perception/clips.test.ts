import { expect, test } from "vitest";
import { clipRecognizer } from "#perception";
import { tidied } from "../../packages/perception/recognition/moonshine-text.ts";
import { joined } from "../../packages/perception/recognition/overlap.ts";

/** Speaks phrases of about a second with a short pause after each. The transcriber gives its answers in order. */
async function recognise(answers, phrases) {
  const finals = [...answers];
  const transcribe = async (_, { withinMs }) => (withinMs === 0 ? finals.shift() : { text: "", confidence: 1 });
  let latest;
  const recognition = clipRecognizer({ transcribe }).open((result) => {
    latest = result;
  }, expect.unreachable);
  for (const windows of phrases) {
    for (let index = 0; index < windows + 4; index++)
      recognition.hear(new Float32Array(256), index < windows ? "speech" : "silence");
    recognition.settle();
    await new Promise(setImmediate);
  }
  return latest;
}

const sure = (text) => ({ text, confidence: 0.9 });

test("a longer clip's transcript replaces the one before", async () => {
  const result = await recognise([sure("It is twelve Rover"), sure("It is twelve River Road")], [30, 30]);
  expect(result).toMatchObject({ text: "It is twelve River Road", settled: true });
});

test("words that a longer clip's transcript skips are not lost", async () => {
  const result = await recognise([sure("It is twelve River Road"), sure("It is Salem"), sure("Salem")], [30, 30]);
  expect(result).toMatchObject({ text: "It is twelve River Road Salem", settled: true });
});

test("speech that adds no word to a clip's transcript is tried alone", async () => {
  const result = await recognise([sure("Hang on."), sure("Hang on."), sure("Twelve River Road")], [30, 30]);
  expect(result).toMatchObject({ text: "Hang on. Twelve River Road", settled: true });
});

test("digits with long pauses between them are recognised one by one", async () => {
  const lengths = [];
  const transcribe = async ({ length }) => ({ text: String(lengths.push(length)), confidence: 1 });
  let latest;
  const recognition = clipRecognizer({ transcribe }).open((result) => {
    latest = result;
  }, expect.unreachable);
  recognition.steer({ expected: { kind: "digits" }, vocabulary: [], recent: [] });
  for (let index = 0; index < 3 * 35; index++) {
    recognition.hear(new Float32Array(256), index % 35 < 10 ? "speech" : "silence");
    if (index % 35 === 14) recognition.settle();
    await new Promise(setImmediate);
  }
  expect(latest.text).toBe("1 2 3");
  expect(new Set(lengths).size).toBe(1);
});

test("digits that were made up at a pause are not kept", async () => {
  const result = await recognise([sure("My number is 1-800-"), sure("My number is six.")], [30, 30]);
  expect(result.text).toBe("My number is six.");
});

test.each([
  [10, ""],
  [60, "You"],
])("unsure words for %i windows of speech give %j", async (windows, text) => {
  expect(await recognise([{ text: "You", confidence: 0.35 }], [windows])).toMatchObject({ text, settled: true });
});

test("old spellings are brought up to date, and a primer's punctuation is dropped", () => {
  expect(tidied(". to-morrow, not to-day. Good-by.")).toBe("Tomorrow, not today. Goodbye.");
});

test.each([
  [
    "we moved here in the spring of last ye",
    "in the spring of last year and then",
    "we moved here in the spring of last year and then",
  ],
  ["I paid it on Monday.", "Aid it on Monday, and again", "I paid it on Monday, and again"],
  ["the first part", "something else", "the first part something else"],
])("overlapping clips %j and %j are joined without a loss", (earlier, later, whole) => {
  expect(joined(earlier, later, true)).toBe(whole);
});

test("clips that do not overlap keep a repeated word", () => {
  expect(joined("five five", "five five")).toBe("five five five five");
});
