import { expect, test } from "vitest";
import { sleep, totalsOf, waterfallOf } from "#core";
import { answeredCall } from "../support/fake-call.ts";
import { fakeVoice } from "../support/fake-speech.ts";

const QUESTION = "is it open today?";
/** A frame of the line, and a window of voice activity. */
const GRAIN_MS = 20 + 32;

/** One turn, with its waterfall as a stored log gives it, and what the line's own buffer saw. */
async function turnOf(options, words = QUESTION) {
  const call = await answeredCall({ fillers: false, ...options });
  await call.say(words);
  const endMs = call.clock.nowMs();
  await call.untilQuiet();
  const waterfalls = waterfallOf(JSON.parse(JSON.stringify(call.call.log)));
  expect(waterfalls).toHaveLength(1);
  const [waterfall] = waterfalls;
  expect(Object.values(waterfall.stages).reduce((sum, ms) => sum + ms)).toBe(waterfall.delayMs);
  expect(Math.abs(waterfall.firstSoundMs - (call.audibleAtMs.find((atMs) => atMs > endMs) - endMs))).toBeLessThan(
    GRAIN_MS,
  );
  return { ...waterfall, hidden: totalsOf(waterfall.hidden) };
}

test("work that is done before the turn is over costs nothing, and is shown as hidden", async () => {
  const { stages, hidden, delayMs } = await turnOf({ script: [{ say: "Yes.", afterMs: 300 }] }, "I would like to");
  expect(stages.turnWait).toBeGreaterThan(2500);
  expect(delayMs - stages.turnWait).toBeLessThanOrEqual(20);
  expect(hidden).toMatchObject({ firstToken: 300, synthesis: 20 });
  expect(hidden.recognition).toBeGreaterThan(40);
});

test("work that outlasts the turn wait is the path, and the wait is hidden", async () => {
  const { stages, hidden } = await turnOf({ script: [{ say: "Yes, it is open.", afterMs: 600, tokenMs: 30 }] });
  expect(stages).toMatchObject({ firstToken: 600, synthesis: 20, thought: 0, tools: 0, filler: 0 });
  expect(stages.firstClause).toBeGreaterThanOrEqual(30);
  expect(stages.turnWait).toBeLessThan(130);
  expect(hidden.turnWait).toBeGreaterThan(100);
});

test("thought and tools count where they come before the first word", async () => {
  const script = [
    { afterTool: "look", say: "Yes.", afterMs: 100, tokenMs: 0 },
    { say: `<thought>${"hmm ".repeat(50)}</thought>`, afterMs: 100, tokenMs: 10, call: { name: "look" } },
  ];
  const { stages } = await turnOf({ script, tools: { look: { readOnly: true, afterMs: 700 } } });
  expect(stages).toMatchObject({ firstToken: 200, tools: 700 });
  expect(stages.thought).toBeGreaterThanOrEqual(500);
});

test("a tool that changes state waits for the turn, which hides the round that asked for it", async () => {
  const script = [
    { afterTool: "book", say: "Done.", afterMs: 50, tokenMs: 0 },
    { call: { name: "book" }, afterMs: 200 },
  ];
  const { stages, hidden } = await turnOf({ script, tools: { book: { afterMs: 300 } } }, "I would like to");
  expect(stages).toMatchObject({ tools: 300, firstToken: 50 });
  expect(stages.turnWait).toBeGreaterThan(2500);
  expect(hidden.firstToken).toBe(200);
});

test("a filler is the first sound but not the answer, which may have to wait behind it", async () => {
  const { stages, delayMs, firstSoundMs } = await turnOf({ fillers: true, script: [{ say: "Yes.", afterMs: 1200 }] });
  expect(stages.firstToken).toBe(1200);
  expect(stages.filler).toBeGreaterThan(100);
  expect(delayMs - firstSoundMs).toBe(600);
});

test("silence at the start of a voice's audio is the voice's, and not the carrier's", async () => {
  const voice = (lexicon, clock) => ({
    async *speak(text, options) {
      await sleep(clock, 10);
      yield { samples: new Float32Array(300 * 8), words: [] };
      for await (const { samples, words } of fakeVoice(lexicon, clock).speak(text, options))
        yield { samples, words: words.map((word) => ({ ...word, endMs: word.endMs + 300 })) };
    },
  });
  const { stages } = await turnOf({ voice, script: [{ say: "Yes.", afterMs: 600 }] });
  expect(stages.synthesis).toBe(310);
  expect(stages.carrier).toBeLessThanOrEqual(20);
});

test("the line's delay is learned from its marks", async () => {
  const { stages } = await turnOf({ playbackLateMs: 250 });
  expect(Math.abs(stages.carrier - 250)).toBeLessThanOrEqual(20);
});

test("an answer that the caller overtakes is a cut-in, and the whole turn gets its own entry", async () => {
  const call = await answeredCall({ script: [{ say: "Very well, I shall see to that." }] });
  await call.say(QUESTION);
  await call.untilAudible();
  await call.say("or is it open tomorrow?");
  await call.untilQuiet();
  expect(waterfallOf(call.call.log).map(({ cutIn }) => cutIn)).toEqual([true, false]);
});

test("a turn that gets no answer has no entry", async () => {
  const call = await answeredCall({ script: [{ say: "<wait/>" }] });
  await call.say(QUESTION);
  await call.untilQuiet();
  expect(call.events("turn")).toHaveLength(1);
  expect(waterfallOf(call.call.log)).toEqual([]);
});

test("the wait for another key is turn wait", async () => {
  const call = await answeredCall();
  for (const key of "12") call.call.key(key);
  await call.untilQuiet();
  expect(waterfallOf(call.call.log)).toMatchObject([{ stages: { turnWait: 3000, recognition: 0 } }]);
});
