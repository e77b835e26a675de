import { describe, expect, test } from "vitest";
import { VirtualClock } from "#core";
import { PhraseCache, withFallback, withPronunciations } from "#voice";
import { say } from "./say.ts";

/** Each word is 100 ms of one value, `base` plus its position, in two chunks. All words are listed in the first. */
function countingVoice(base = 0) {
  const voice = {
    asked: [],
    failsAfterChunks: Infinity,
    async *speak(text) {
      voice.asked.push(text);
      const words = [...text.matchAll(/\S+/g)].map((word, i) => ({
        textEnd: word.index + word[0].length,
        startMs: 100 * i,
        endMs: 100 * (i + 1),
      }));
      for (let chunk = 0; chunk < 2 * words.length; chunk++) {
        if (chunk >= voice.failsAfterChunks) throw new Error("out of credit");
        yield { samples: new Float32Array(400).fill(base + (chunk >> 1)), words: chunk === 0 ? words : [] };
      }
    },
  };
  return voice;
}

describe("pronunciations", () => {
  const list = { Nguyen: "win", SQL: "sequel", "SQL Server": "the big one", "C++": "see plus plus", casual: "x" };

  test.each([
    ["Ask Dr. NGUYEN's team about sql.", "Ask Dr. Win's team about sequel."],
    ["MySQL, nguyen@example.com, example.sql", "MySQL, nguyen@example.com, example.sql"],
    ["[STYLE:casual] c++ on sql\nserver", "[STYLE:casual] see plus plus on the big one"],
  ])("%j is said as %j", async (text, respelled) => {
    const inner = countingVoice();
    await say(withPronunciations(inner, list), text);
    expect(inner.asked).toEqual([respelled]);
  });

  test("word times refer to the original text", async () => {
    const { written, words } = await say(withPronunciations(countingVoice(), list), "Use SQL Server, Nguyen said.");
    expect(written).toEqual(["Use", "SQL Server,", "Nguyen", "said."]);
    expect(words[1]).toMatchObject({ startMs: 100, endMs: 400 });
  });
});

describe("the phrase cache", () => {
  async function timesSynthesised(texts, limits?) {
    const inner = countingVoice();
    const cache = new PhraseCache(inner, limits);
    for (const text of texts)
      expect((await say(cache, text)).chunks).toEqual((await say(countingVoice(), text)).chunks);
    return inner.asked;
  }

  test("a fixed phrase is synthesised once, and again only in another manner", async () => {
    const inner = countingVoice();
    const cache = new PhraseCache(inner);
    await cache.prepare(["One moment.", "Call 555-0100."]);
    expect((await say(cache, "One moment.", { before: "Sure." })).written).toEqual(["One", "moment."]);
    expect(inner.asked).toEqual(["One moment."]);
    await say(cache, "One moment.", { before: "[EMO:sad] Oh." });
    expect(inner.asked).toHaveLength(2);
  });

  test.each([
    ["Anything else?", 2],
    ["[SPEED:0.8x] Anything else?", 2],
    ["It ends in 4242.", 4],
    ["It ends in four two, four two.", 4],
    ["and so on ".repeat(9), 4],
  ])("said four times, %j is synthesised %i times", async (text, count) => {
    expect(await timesSynthesised([text, text, text, text])).toHaveLength(count);
  });

  test("the least recently used audio goes when the limit is reached", async () => {
    const limits = { maxTextChars: 80, maxAudioMs: 200, maxCandidates: 3 };
    expect((await timesSynthesised([..."aabbaccab"], limits)).join("")).toBe("aabbccb");
    expect((await timesSynthesised([..."abcdaaa"], limits)).join("")).toBe("abcdaa");
  });

  test.each([{ runsOn: "thank" }, { lead: "Well" }])(
    "part of a phrase, with %j, is neither kept nor replaced",
    async (part) => {
      const inner = countingVoice();
      const cache = new PhraseCache(inner);
      for (const options of [part, part, {}, {}, part]) await say(cache, "Anna", options);
      expect(inner.asked).toHaveLength(5);
    },
  );

  test("speech that was cut off is not kept", async () => {
    const cache = new PhraseCache(countingVoice());
    await say(cache, "Anything else?");
    for await (const _ of cache.speak("Anything else?", { signal: new AbortController().signal })) break;
    expect((await say(cache, "Anything else?")).chunks).toHaveLength(4);
  });
});

describe("the fallback", () => {
  function voices() {
    const [primary, clock, causes] = [countingVoice(10), new VirtualClock(), []];
    const voice = withFallback(primary, countingVoice(20), { clock, onFallback: (cause) => causes.push(cause) });
    const sounds = async (text) => [...new Set((await say(voice, text)).samples)];
    return { primary, clock, causes, voice, sounds };
  }

  test.each([
    [0, [20, 21, 22], 300],
    [2, [10, 21, 22], 300],
    [3, [10, 11, 21, 22], 350],
  ])("after %i chunks it goes on from the first unfinished word", async (chunkCount, sounds, lengthMs) => {
    const { primary, causes, voice } = voices();
    primary.failsAfterChunks = chunkCount;
    const { samples, written, words } = await say(voice, "see you soon");
    expect([...new Set(samples)]).toEqual(sounds);
    expect(written).toEqual(["see", "you", "soon"]);
    expect([words[2].startMs, words[2].endMs, samples.length / 8]).toEqual([lengthMs - 100, lengthMs, lengthMs]);
    expect(causes).toEqual(["out of credit"]);
  });

  test("no utterance waits for a dead service, which is used again once a probe gets through", async () => {
    const { primary, clock, causes, sounds } = voices();
    primary.failsAfterChunks = 0;
    for (const text of ["first", "second"]) expect(await sounds(text)).toEqual([20]);
    await clock.advance(15_000);
    expect(await sounds("third")).toEqual([20]);
    expect(causes).toHaveLength(2);
    primary.failsAfterChunks = Infinity;
    await clock.advance(15_000);
    expect(await sounds("fourth")).toEqual([20]);
    await clock.advance(1);
    expect(await sounds("fifth")).toEqual([10]);
    expect(primary.asked).toEqual(["first", "1, 2.", "1, 2.", "fifth"]);
  });

  test("an interruption is not a failure", async () => {
    const { primary, causes, voice } = voices();
    primary.failsAfterChunks = 0;
    await expect(say(voice, "hello", { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
    expect(causes).toEqual([]);
  });
});
