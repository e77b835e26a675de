import fc from "fast-check";
import { expect, test } from "vitest";
import { greedySearch } from "../../packages/perception/recognition/moonshine-search.ts";

const END = 2;

/** Searches with a decoder that gives `next(tokens so far)` a probability of 0.8, and token 9 one of 0.1. */
async function search(next: (tokens: number[]) => number, options = {}) {
  let seen = [];
  let steps = 0;
  const step = async (kept: number, tokens: number[]) => {
    steps++;
    seen = [...seen.slice(0, kept), ...tokens];
    return tokens.map((_, i) =>
      new Float32Array(10)
        .fill(-9)
        .with(9, Math.log(0.1))
        .with(next(seen.slice(1, kept + i + 1)), Math.log(0.8)),
    );
  };
  const defaults = { draft: [], voiced: false, maxTokens: 40, signal: new AbortController().signal };
  return { ...(await greedySearch(step, { ...defaults, ...options })), steps };
}

const saying = (wanted: number[]) => (tokens: number[]) =>
  tokens.every((token, i) => token === wanted[i]) ? (wanted[tokens.length] ?? END) : END;

test("no draft changes the result", async () => {
  const tokens = fc.array(fc.integer({ min: 3, max: 6 }), { maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(tokens, tokens, async (wanted, draft) => {
      expect(await search(saying(wanted), { draft })).toMatchObject({
        tokens: wanted,
        confidence: expect.closeTo(0.8),
      });
    }),
  );
});

test("a right draft takes one step, and a draft is picked up again after a mistake", async () => {
  const wanted = [3, 4, 5, 6, 7, 8];
  expect((await search(saying(wanted), { draft: wanted })).steps).toBe(1);
  expect((await search(saying(wanted), { draft: [3, 5, 6, 7, 8] })).steps).toBe(3);
});

test("an empty result is refused only for a voiced clip", async () => {
  expect((await search(saying([]))).tokens).toEqual([]);
  expect((await search(saying([]), { voiced: true })).tokens).toEqual([9]);
});

test("an endless repetition is cut back and distrusted, but one that ends is kept", async () => {
  const loop = await search((tokens) => (tokens.length === 0 ? 7 : 3 + (tokens.length % 2)));
  expect(loop.tokens).toEqual([7, 4, 3]);
  expect(loop.confidence).toBeLessThan(0.1);
  const cardNumber = Array(8).fill([4, 3]).flat();
  expect((await search(saying(cardNumber))).tokens).toEqual(cardNumber);
});

test("an aborted search stops before its next token", async () => {
  const stop = new AbortController();
  let calls = 0;
  const next = () => {
    if (++calls === 3) stop.abort();
    return 5;
  };
  await expect(search(next, { signal: stop.signal })).rejects.toThrow("aborted");
  expect(calls).toBe(3);
});
