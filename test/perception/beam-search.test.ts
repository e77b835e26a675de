import fc from "fast-check";
import { expect, test } from "vitest";
import { beamSearch } from "../../packages/perception/recognition/beam-search.ts";

const END = 2;
const GIVEN = [8, 8];

const leaningOf = (bias = (_: number[]) => 0, tokens = []) => ({
  bias: bias(tokens),
  key: tokens.map((token) => (token === END ? "" : "abcdefghij"[token])).join(""),
  hope: 0,
  wanted: [7],
  after: (token) => leaningOf(bias, [...tokens, token]),
});

/** Searches with a decoder whose probabilities after some tokens are `next(tokens)`. */
async function search(next: (tokens: number[]) => Record<number, number>, options = {}) {
  let passes = 0;
  const decode = async (branches) => {
    passes++;
    for (const branch of branches) {
      expect(branch.parent?.next ?? branch.depth === 0).toBeTruthy();
      const chances = next(branch.tokens().slice(GIVEN.length));
      const row = Float32Array.from({ length: 10 }, (_, token) => Math.log(chances[token] ?? 1e-4));
      branch.next = { logProbabilities: row, likeliest: [...row.keys()].sort((a, b) => row[b] - row[a]) };
    }
  };
  const defaults = {
    width: 3,
    margin: 3,
    given: GIVEN,
    draft: [],
    voiced: false,
    maxTokens: 40,
    leaning: leaningOf(),
  };
  const all = await beamSearch(decode, { ...defaults, signal: new AbortController().signal, ...options });
  return { ...all[0], all, passes };
}

const saying = (wanted: number[]) => (tokens: number[]) => ({
  9: 0.01,
  [tokens.every((token, i) => token === wanted[i]) ? (wanted[tokens.length] ?? END) : END]: 0.8,
});

test("no draft changes the result", async () => {
  const tokens = fc.array(fc.integer({ min: 3, max: 6 }), { maxLength: 15 });
  await fc.assert(
    fc.asyncProperty(tokens, tokens, async (wanted, draft) => {
      const expected = { tokens: wanted, confidence: expect.closeTo(0.8) };
      expect(await search(saying(wanted), { draft })).toMatchObject(expected);
    }),
    { seed: 1 },
  );
});

test("a right draft takes one pass, and a draft is picked up again after a mistake", async () => {
  const wanted = [3, 4, 5, 6, 7, 8];
  expect((await search(saying(wanted), { draft: wanted })).passes).toBe(1);
  expect((await search(saying(wanted), { draft: [3, 5, 6, 7, 8] })).passes).toBe(3);
});

/** Says the tokens in order, whatever came before. At each of the `doubts` it gives token 9 a fair chance too. */
const doubting = (wanted: number[], doubts: number[]) => (tokens: number[]) => ({
  9: doubts.includes(tokens.length) ? 0.2 : 1e-4,
  [wanted[tokens.length] ?? END]: 0.8,
});

test("doubts all along a right draft share a few passes", async () => {
  const wanted = [3, 4, 5, 6, 7, 8, 3, 5, 7, 4, 6, 8];
  const found = await search(doubting(wanted, [1, 5, 9]), { draft: wanted });
  expect(found.tokens).toEqual(wanted);
  expect(found.passes).toBeLessThanOrEqual(4);
});

test("what stands between the items of a list is guessed", async () => {
  const wanted = [3, 8, 4, 8, 5, 8, 6, 8, 7, 8, 3];
  const found = await search(saying(wanted));
  expect(found.tokens).toEqual(wanted);
  expect(found.passes).toBeLessThanOrEqual(9);
});

test("a start that is likelier but leads nowhere is given up", async () => {
  const chances = { "": { 3: 0.6, 4: 0.4 }, 3: { 5: 0.3, 6: 0.3 }, 4: { 5: 0.9 } };
  const next = (tokens) => chances[tokens.join()] ?? { [END]: 1 };
  expect((await search(next)).tokens).toEqual([4, 5]);
  expect((await search(next, { width: 1 })).tokens[0]).toBe(3);
});

test("a bias can bring in a token from outside the beam, and does not raise the confidence", async () => {
  const next = (tokens) => (tokens.length > 0 ? { [END]: 1 } : { 3: 0.4, 4: 0.3, 5: 0.2, 7: 0.09 });
  const found = await search(next, { leaning: leaningOf((tokens) => (tokens[0] === 7 ? 2 : 0)) });
  expect(found).toMatchObject({ tokens: [7], confidence: expect.closeTo(0.3) });
});

test("an empty result is refused only for a voiced clip", async () => {
  expect((await search(saying([]))).tokens).toEqual([]);
  expect((await search(saying([]), { voiced: true })).tokens).toEqual([9]);
});

test("an endless repetition is cut back and distrusted, but one that ends is kept", async () => {
  const loop = await search((tokens) => ({ [tokens.length === 0 ? 7 : 3 + (tokens.length % 2)]: 0.9 }));
  expect(loop.tokens).toEqual([7, 4, 3]);
  expect(loop.confidence).toBeLessThan(0.1);
  const cardNumber = Array(8).fill([4, 3]).flat();
  expect((await search(saying(cardNumber))).tokens).toEqual(cardNumber);
});

test("an aborted search stops before its next pass", async () => {
  const stop = new AbortController();
  let deepest = 0;
  const next = (tokens) => {
    deepest = tokens.length;
    if (deepest === 3) stop.abort();
    return { 5: 1 };
  };
  await expect(search(next, { signal: stop.signal })).rejects.toThrow("aborted");
  expect(deepest).toBe(3);
});
