import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_PHRASES } from "#core";
import { fakeCall } from "../support/fake-call.ts";

const phrase = fc.constantFrom(
  "",
  "mm-hm",
  "yes",
  "bye",
  "wait",
  "book it",
  "book it for Friday",
  "a turn long enough to think about",
);
const toolName = fc.constantFrom("book", "book", "find", "pay");

/** Perception's events come in any order too, including those that a real recogniser would not produce. */
const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      type: fc.constantFrom("speak_start", "speak_resume", "partial", "speak_pause", "speak_end", "speak_end"),
      text: phrase,
    }),
  },
  { weight: 4, arbitrary: fc.record({ type: fc.constant("speech"), words: fc.integer({ min: 1, max: 6 }) }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant("thought"), done: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant("tool_request"), name: toolName }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constantFrom("done", "done", "done", "throw", "finish", "restart") }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant("tool_result"), name: toolName }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constant("wait"), ms: fc.constantFrom(20, 60, 200, 500, 1100, 2500) }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constantFrom("key", "stray_mark"), value: fc.constantFrom("1", "#") }) },
);

/** A thinker that does only what the test tells it, even after it was told to stop, until it is let go. */
function puppetThinker() {
  const rounds = [];
  const puppet = {
    free: false,
    tell: (proposal) => rounds.at(-1)?.(proposal),
    async *respond() {
      while (!puppet.free) {
        const next = await new Promise((resolve) => rounds.push(resolve));
        if (next.type === "done") return;
        if (next.type === "throw") throw new Error("broken");
        if (next.type !== "free") yield next;
      }
      yield { type: "speech", text: "Finally." };
    },
  };
  return puppet;
}

async function playOut({ actions, hangUpAt, markLateMs }) {
  const thinker = puppetThinker();
  const running = { book: [], find: [], pay: [] };
  const tool = (name) => ({
    readOnly: name === "find",
    run: () => new Promise((resolve) => running[name].push(resolve)),
  });
  let perceive;
  const perception = (emit) => {
    perceive = emit;
    return { hear() {}, steer() {}, flush() {}, close() {} };
  };
  const limits = { idleMs: 3000, toolMs: 3000, keyMs: 500 };
  const call = fakeCall({
    thinker,
    perception,
    markLateMs,
    limits,
    tools: { book: tool("book"), find: tool("find"), pay: { ...tool("pay"), readBack: "Pay?" } },
  });

  let spoken = 0;
  for (const [index, step] of actions.entries()) {
    if (index === hangUpAt) call.call.closed();
    if ("text" in step) perceive({ ...step, waitMs: 900 });
    else if (step.type === "speech")
      thinker.tell({ ...step, text: Array.from({ length: step.words }, () => `w${spoken++}`).join(" ") });
    else if (step.type === "thought") thinker.tell({ ...step, text: "private ".repeat(15) });
    else if (step.type === "tool_request") thinker.tell({ ...step, args: {} });
    else if (step.type === "tool_result") running[step.name].shift()?.("done");
    else if (step.type === "key") call.call.key(step.value);
    else if (step.type === "stray_mark") call.call.marked(`old ${step.value}`);
    else if (step.type !== "wait") thinker.tell({ ...step, outcome: "completed" });
    await call.wait(step.ms ?? 0);
  }

  // The caller falls silent and the thinker behaves. The call must then wind itself up.
  perceive({ type: "speak_end", text: "" });
  thinker.free = true;
  thinker.tell({ type: "free" });
  await call.until(() => call.events("call_end").length > 0);
  await call.wait(200);
  call.stopLine();
  return call;
}

function checkNeverMute(call) {
  const { log } = call.call;
  if (call.events("line_closed").length > 0) return;
  const lastTurn = log.findLastIndex(({ type }) => type === "turn");
  const after = log.slice(lastTurn + 1);
  const prompt = after.findIndex(({ type, text }) => type === "utterance" && /hear (?:anything|you)/.test(text));
  const replied = (prompt < 0 ? after : after.slice(0, prompt)).some(
    (event) =>
      (event.type === "utterance_end" && event.heard && !FILLER_TEXTS.some((text) => text.startsWith(event.heard))) ||
      event.type === "hang_up",
  );
  expect(lastTurn < 0 || replied, "the last turn got a reply before any prompt").toBe(true);
}

function checkNoStaleAudio(call) {
  const utterances = call.events("utterance");
  for (const { take, logLength } of call.sent) {
    const { utterance, generation } = utterances[take];
    const before = call.stored.slice(0, logLength);
    const since = before.slice(
      before.findIndex((event) => event.type === "utterance" && event.utterance === utterance),
    );
    expect(
      since.filter(({ type }) => type === "cut"),
      "audio after its cut",
    ).toEqual([]);
    if (generation) expect(before).toContainEqual(expect.objectContaining({ type: "commit", generation }));
  }
}

function checkHistory(call, markLateMs) {
  const remembered = call.history().flatMap(({ role, text }) => (role === "agent" ? text.split(" ") : []));
  const heard = call.heard().split(" ").filter(Boolean);
  if (markLateMs === 0) return expect(remembered).toEqual(heard);
  // A word whose mark was still on its way at a cut may be missing, but nothing unheard may be there.
  let position = 0;
  for (const word of remembered) {
    position = heard.indexOf(word, position) + 1;
    expect(position, `"${word}" was heard`).toBeGreaterThan(0);
  }
  return expect(heard.length - remembered.length).toBeLessThanOrEqual(call.clearsAtMs.length);
}

const FILLER_TEXTS = [DEFAULT_PHRASES.thinking, DEFAULT_PHRASES.tool, DEFAULT_PHRASES.holding].flat();

/** A filler is neither a reply nor an excuse for silence, and never talks over the caller or repeats itself. */
function checkFillers(call) {
  let held = false;
  let last;
  for (const event of call.call.log) {
    if (event.type === "hold") held = event.held;
    if (event.type !== "utterance" || !FILLER_TEXTS.includes(event.text)) continue;
    expect(held, "a filler while the caller had the floor").toBe(false);
    expect(event.text).not.toBe(last);
    last = event.text;
  }
}

function checkConsent(call) {
  const { log } = call.call;
  const paid = log.findIndex(({ type, name }) => type === "tool_start" && name === "pay");
  if (paid < 0) return;
  const before = log.slice(0, paid);
  const turn = before.findLast(({ type }) => type === "turn");
  expect(turn.text || turn.keys).toMatch(/^(yes|1)$/);
  expect(before.findLast(({ heard }) => heard && !FILLER_TEXTS.includes(heard)).heard).toMatch(/Pay\?$/);
}

test("no order of events leaves the agent mute, speaking stale audio, acting twice or misremembering", async () => {
  const reached = {
    bookings: 0,
    repeats: 0,
    cuts: 0,
    superseded: 0,
    hangUps: 0,
    fillers: 0,
    cutThoughts: 0,
    readBacks: 0,
  };
  const calls = fc.record({
    actions: fc.array(action, { minLength: 10, maxLength: 70, size: "max" }),
    hangUpAt: fc.integer({ min: 0, max: 250 }),
    markLateMs: fc.constantFrom(0, 0, 130),
  });
  await fc.assert(
    fc.asyncProperty(calls, async (plan) => {
      const call = await playOut(plan);
      const bookings = call.toolRuns.filter(({ name }) => name === "book").length;
      checkNeverMute(call);
      checkNoStaleAudio(call);
      checkFillers(call);
      checkConsent(call);
      expect(call.heard()).not.toContain("private");
      // A booking is a new action only after a payment has followed the one before.
      expect(call.toolRuns.flatMap(({ name }) => (name === "find" ? [] : name)).join(" ")).not.toMatch(
        /book book|pay pay/,
      );
      checkHistory(call, plan.markLateMs);
      expect(call.clock.pendingTimers).toBe(0);

      reached.bookings += bookings;
      reached.repeats += call.events("tool_repeat").length;
      reached.cuts += call.events("utterance_end").filter(({ cut, heard }) => cut && heard).length;
      reached.superseded += call.events("generation_end").filter(({ how }) => how === "superseded").length;
      reached.fillers += call.events("utterance").filter(({ text }) => FILLER_TEXTS.includes(text)).length;
      reached.cutThoughts += call.history().filter(({ role, cut }) => role === "thought" && cut).length;
      reached.readBacks += call.events("tool_refuse").length;
      reached.hangUps += call.events("line_closed").length;
    }),
    { seed: Number(process.env.SEED ?? 20_270_301), numRuns: Number(process.env.RUNS ?? 800) },
  );
  // The runs must reach the hard cases for the property to mean anything.
  for (const [name, count] of Object.entries(reached)) expect(count, name).toBeGreaterThan(10);
});
