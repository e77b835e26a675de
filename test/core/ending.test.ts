import { expect, test } from "vitest";
import { sleep } from "#core";
import { answeredCall, fakeCall } from "../support/fake-call.ts";

const GOODBYE = `${Array.from({ length: 19 }, () => "So").join(" ")} long.`;
const leaving = [
  { when: "question", say: "Go ahead." },
  { say: GOODBYE, call: { name: "end_call" } },
];

test("FR-30: the hang-up follows the goodbye's last mark, though playback starts 500 ms late", async () => {
  const call = await answeredCall({ script: leaving, playbackLateMs: 500 });
  await call.say("that's all thanks");
  await call.until(() => call.hangUps.length > 0);
  expect(call.heard()).toContain(GOODBYE);
  expect(call.hangUps).toEqual([{ fallback: false, atMs: call.audibleAtMs.at(-1) + 20 }]);
  expect(await call.call.ended).toBe("completed");
});

test("FR-30: the hang-up comes at a deadline when no mark ever does", async () => {
  const call = await answeredCall({ script: leaving, markLateMs: Infinity });
  await call.say("that's all thanks");
  await call.until(() => call.hangUps.length > 0);
  expect(call.heard()).toContain(GOODBYE);
  expect(call.hangUps[0].atMs - call.audibleAtMs.at(-1)).toBeLessThan(2500);
});

test.each([
  ["thanks bye", 1],
  ["wait one more question", 0],
])('"%s" over the goodbye leads to %i hang-ups', async (words, hangUps) => {
  const call = await answeredCall({ script: leaving });
  await call.say("that's all thanks");
  await call.untilAudible();
  await call.wait(1000);
  await call.say(words);
  await call.untilQuiet();
  expect(call.hangUps).toHaveLength(hangUps);
});

test("FR-31: when the caller leaves mid-sentence, all work stops and no timer remains", async () => {
  const call = await answeredCall({ script: [{ say: `Well. ${GOODBYE} `.repeat(20) }] });
  await call.say("tell me please");
  await call.untilAudible();
  await call.wait(500);
  call.stopLine();
  call.call.closed();
  call.call.closed();
  const sent = call.sent.length;

  expect(await call.call.ended).toBe("caller_left");
  await call.wait(1);
  expect(call.clock.pendingTimers).toBe(0);
  expect(call.requests[0].signal.aborted).toBe(true);
  expect(call.sent).toHaveLength(sent);
  expect(call.stored.filter(({ type }) => type === "call_end")).toHaveLength(1);
});

test("a change that is under way when the caller leaves is seen through and logged", async () => {
  const call = await answeredCall({ script: [{ call: { name: "book" } }], tools: { book: { afterMs: 1500 } } });
  await call.say("book it please");
  await call.until(() => call.toolRuns.length === 1);
  call.call.closed();
  await call.clock.run(call.call.ended);
  expect(call.stored.slice(-2)).toMatchObject([
    { type: "tool_result", result: { status: "ok" } },
    { type: "call_end" },
  ]);
});

const stalling = (clock) => ({
  async *stream(_, signal) {
    for (const text of ["Let", " me", " see"]) yield { type: "text", text };
    await sleep(clock, 20_000, signal);
  },
});

test.each([true, false])("FR-16: a stream that stalls is covered within 3 s (fillers: %s)", async (fillers) => {
  const call = await answeredCall({ model: stalling, fillers });
  await call.say("what is my balance");
  const endMs = call.clock.nowMs();
  await call.untilAudible();
  expect(call.clock.nowMs() - endMs).toBeLessThan(3000);
  await call.untilQuiet();
  expect(call.heard()).toMatch(/Sorry, I had trouble with that\. Please say it again\.$/);
  expect(call.events("round_end")).toMatchObject([{ error: "The model stalled for 2500 ms." }]);
});

const STALLS = {
  "before its first token": { script: [{ say: "Late.", afterMs: 60_000 }] },
  "after a tool": {
    script: [
      { sees: "done", say: "Late.", afterMs: 60_000 },
      { say: "<thought>Hm.</thought>Let me look.", call: { name: "find" } },
    ],
    tools: { find: { readOnly: true } },
  },
  "in a tool": { script: [{ call: { name: "book" } }], tools: { book: { afterMs: 60_000 } } },
};

test.each(Object.keys(STALLS).flatMap((stall) => [true, false].map((fillers) => [stall, fillers])))(
  "a reply that stalls %s is covered within 3 s (fillers: %s)",
  async (stall, fillers) => {
    const call = await answeredCall({ ...STALLS[stall], fillers });
    await call.say("what is my balance");
    const endMs = call.clock.nowMs();
    await call.wait(5000);
    const soundsAtMs = [endMs, ...call.audibleAtMs.filter((atMs) => atMs > endMs), endMs + 5000];
    expect(Math.max(...soundsAtMs.slice(1).map((atMs, index) => atMs - soundsAtMs[index]))).toBeLessThan(3000);
  },
);

test.each([
  [true, "transferred", "put you through"],
  [false, "failed", "call again later"],
])("a dead model ends the call properly (fallback: %s)", async (hasFallback, outcome, words) => {
  const call = await answeredCall({ script: [], hasFallback });
  for (const line of ["help me please", "can you hear me"]) {
    await call.say(line);
    await call.untilQuiet();
  }
  expect(call.heard()).toContain(words);
  expect(call.hangUps).toMatchObject([{ fallback: hasFallback }]);
  expect(await call.call.ended).toBe(outcome);
});

test("a dead voice leaves the caller to the carrier", async () => {
  const broken = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error("no voice")) }) };
  const call = fakeCall({ voice: () => ({ speak: () => broken }) });
  expect(await call.clock.run(call.call.ended)).toBe("failed");
  expect(call.hangUps).toMatchObject([{ fallback: true }]);
});

test("silence gets a prompt from the model, which is told how long it has lasted, and then a goodbye", async () => {
  const call = await answeredCall({
    script: [{ sees: "silent for 10 s", say: "Still there?" }, { say: "Which day?" }],
  });
  await call.say("book it please");
  expect(await call.clock.run(call.call.ended)).toBe("silence");
  expect(call.heard()).toMatch(/^Hello\? Which day\? Still there\? I still can't hear you/);
});

test("a model cannot wait for ever: the question is put again, and then comes the goodbye", async () => {
  const call = await answeredCall({ script: [{ sees: "silent for", say: "<wait/>" }, { say: "Fine. Which day?" }] });
  await call.say("book it please");
  expect(await call.clock.run(call.call.ended)).toBe("silence");
  expect(call.heard()).toMatch(/^Hello\? Fine\. Which day\? Sorry, I didn't hear anything\. Which day\? I still/);
  expect(call.clock.nowMs()).toBeGreaterThan(120_000);
});
