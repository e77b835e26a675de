import { expect, test } from "vitest";
import { chooseAnswer } from "../../packages/perception/recognition/answer-choice.ts";

function choose(expected, candidates, { speechMs = 3000, vocabulary = [] } = {}) {
  const found = candidates.map(([text, score, confidence = 0.9]) => ({ text, score, confidence }));
  return chooseAnswer(found, { context: { expected, vocabulary, recent: [] }, speechMs, countPieces: () => 1 });
}

test("a no that wins over a clear word is believed, and a yes is not", () => {
  const over = (text) =>
    choose({ kind: "yes_no" }, [
      ["Now.", -0.1],
      [text, -1.5, 0.23],
    ]);
  expect(over("No.")).toMatchObject({ text: "No.", confidence: 0.9 });
  expect(over("Yeah.")).toMatchObject({ text: "Yeah.", confidence: 0.23 });
});

test("ways of writing one value pool their probability, and a close rival makes it unsure", () => {
  const chosen = choose({ kind: "digits" }, [
    ["416", -1],
    ["415", -1.2],
    ["Four one five.", -1.3],
  ]);
  expect(chosen).toMatchObject({ text: "415", valueConfidence: expect.closeTo(0.58, 1) });
});

test("no digit is made up to reach the length that was asked for", () => {
  expect(
    choose({ kind: "digits", length: 4 }, [
      ["415", -1],
      ["4155", -1.5],
    ]).text,
  ).toBe("415");
  expect(
    choose({ kind: "digits", length: 4 }, [
      ["41555", -1],
      ["4155", -1.5],
    ]).text,
  ).toBe("4155");
});

test("more words than fit the time lose to fewer", () => {
  const candidates = [
    ["The address is 1-800-439-5732.", -4],
    ["The address is eight", -6],
  ];
  expect(choose({ kind: "open" }, candidates, { speechMs: 1000 }).text).toBe("The address is eight");
  expect(choose({ kind: "open" }, candidates, { speechMs: 5000 }).text).toContain("5732");
});

test("a spelling that is in the vocabulary wins a close contest", () => {
  const candidates = [
    ["B-A-L-E", -1],
    ["V-A-L-E", -3],
  ];
  expect(choose({ kind: "spelling" }, candidates).text).toBe("B-A-L-E");
  expect(choose({ kind: "spelling" }, candidates, { vocabulary: ["Dr. Vale"] }).text).toBe("V-A-L-E");
});
