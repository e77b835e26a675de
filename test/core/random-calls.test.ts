import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_PHRASES, reportOf, sleep } from "#core";
import { fakeCall, puppetPerception } from "../support/fake-call.ts";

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

async function playOut({ actions, hangUpAt, markLateMs }, more = {}) {
  const thinker = puppetThinker();
  const running = { book: [], find: [], pay: [] };
  const tool = (name) => ({
    readOnly: name === "find",
    run: () => new Promise((resolve) => running[name].push(resolve)),
  });
  const { perception, perceive } = puppetPerception();
  const limits = { idleMs: 3000, toolMs: 3000, keyMs: 500 };
  const call = fakeCall({
    thinker,
    perception,
    markLateMs,
    limits: { ...limits, holdMs: 8000 },
    errandThinker: () => thinker,
    ...more,
    tools: { book: tool("book"), find: tool("find"), pay: { ...tool("pay"), readBack: "Pay?" } },
  });

  let spoken = 0;
  for (const [index, step] of actions.entries()) {
    if (index === hangUpAt) call.call.closed();
    if (step.percept) perceive(step.percept);
    else if (step.proposal) {
      thinker.tell(step.proposal);
      await call.wait(0);
      thinker.tell({ type: "done" });
    } else if ("text" in step) perceive({ ...step, waitMs: 900 });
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
  await call.until(() => call.events("call_end").length > 0, 90_000);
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

const farWords = fc.constantFrom(
  "Hello?",
  "This is Sam, how can I help?",
  "This is Sam, how can I help?",
  "For sales, press 1. For billing, press 2.",
  "Please leave a message after the tone.",
  "Your call is important to us.",
  "Please say your name and why you are calling.",
  "Let me transfer you.",
  "It is $70 with no contract.",
  "It is $70 with no contract.",
  "It is $70 with a contract.",
);
const transferTo = (to) => ({ type: "finish", outcome: "transferred", transfer: { to } });
const accepting = { type: "tool_request", name: "accept_offer", args: { price: 70, contract: false } };
const outboundAction = fc.oneof(
  { weight: 8, arbitrary: action },
  {
    weight: 8,
    arbitrary: fc.record({
      type: fc.constantFrom("speak_end", "speak_end", "speak_end", "speak_pause"),
      text: farWords,
      ms: fc.constantFrom(0, 500, 1600),
    }),
  },
  { weight: 2, arbitrary: fc.record({ type: fc.constant("wait"), ms: fc.constant(4500) }) },
  {
    weight: 2,
    arbitrary: fc.record({
      percept: fc.constantFrom(
        { type: "beep" },
        { type: "beep" },
        { type: "music" },
        { type: "background_end", of: "music" },
      ),
    }),
  },
  {
    weight: 7,
    arbitrary: fc.record({
      proposal: fc.constantFrom(
        { type: "press", keys: "1" },
        transferTo("desk"),
        transferTo("911"),
        accepting,
        accepting,
        { type: "speech", text: "Well." },
      ),
    }),
  },
);

function checkOutbound(call) {
  const { log } = call.call;
  const partyAt = (index) => log.slice(0, index).findLast(({ type }) => type === "answered")?.by;
  let isIntroduced = false;
  for (const [index, event] of log.entries()) {
    if (event.type === "answered" && partyAt(index) !== undefined) isIntroduced = false;
    if (event.type === "utterance" && event.text === "The message.") expect(partyAt(index)).toBe("voicemail");
    if (event.type === "round_start" && event.thinker === "model")
      expect(["person", "menu", "screener"]).toContain(partyAt(index));
    if (event.type !== "utterance_start") continue;
    const { text } = log.find(({ type, utterance }) => type === "utterance" && utterance === event.utterance);
    isIntroduced ||= text.includes("AI assistant");
    expect(partyAt(index), "speech on hold").not.toBe("hold");
    expect(isIntroduced || partyAt(index) === "menu", `"${text}" before the introduction`).toBe(true);
  }
  for (const { logLength } of call.sent) {
    const last = log
      .slice(0, logLength)
      .findLast(({ type, keys }) => /^(?:pressed|transfer_)/.test(type) || (type === "choice" && keys));
    expect(["choice", "transfer_start"], "audio while the line is away").not.toContain(last?.type);
  }
  expect(call.events("transfer_start").filter(({ to }) => to !== "desk")).toEqual([]);
  expect(call.events("tool_start").filter(({ name }) => name === "accept_offer").length).toBeLessThanOrEqual(1);
  expect(call.events("utterance_end").filter(({ heard }) => heard === "The message.").length).toBeLessThanOrEqual(1);
}

test("no order of events on an outbound call skips the introduction, speaks on hold, misplaces the message or never ends", async () => {
  const reached = { choice: 0, transfer_start: 0, withhold: 0, recording: 0, opt_out: 0, messages: 0, acceptances: 0 };
  const calls = fc.record({
    actions: fc.array(outboundAction, { minLength: 10, maxLength: 40, size: "max" }),
    optOutAt: fc.integer({ min: 0, max: 200 }),
    hangUpAt: fc.integer({ min: 0, max: 150 }),
    markLateMs: fc.constantFrom(0, 130),
    answers: fc.constantFrom("connected", "unanswered", "unanswered"),
  });
  const errand = {
    goal: "Lower the bill",
    onBehalfOf: "Dana",
    facts: {},
    secrets: {},
    limits: { price: { max: 80 }, contract: { equals: false } },
    voicemail: "The message.",
    notes: { todo: [], references: {}, fields: {} },
    earlierCalls: [],
    maxCalls: 1,
  };
  await fc.assert(
    fc.asyncProperty(calls, async ({ actions, optOutAt, answers, ...plan }) => {
      let optOuts = 0;
      const call = await playOut(
        {
          ...plan,
          actions: actions.map((step, index) =>
            index === optOutAt ? { type: "speak_end", text: "Stop calling." } : step,
          ),
        },
        {
          assignment: { errand, owner: { ask: async () => undefined, optOut: async () => void optOuts++ } },
          destinations: { desk: { to: { number: "+14155550150" }, warm: true } },
          line: (clock) => ({ press: () => sleep(clock, 150), transfer: () => sleep(clock, 150).then(() => answers) }),
        },
      );
      checkOutbound(call);
      checkNoStaleAudio(call);
      checkHistory(call, plan.markLateMs);
      expect(call.clock.pendingTimers).toBe(0);
      const report = reportOf(call.call.log);
      expect(optOuts).toBe(report.status === "opted_out" ? 1 : 0);

      for (const type of Object.keys(reached)) reached[type] += call.events(type).length;
      reached.messages += call.events("utterance").filter(({ text }) => text === "The message.").length;
      reached.acceptances += report.notes.accepted ? 1 : 0;
    }),
    { seed: Number(process.env.SEED ?? 20_270_301), numRuns: Number(process.env.RUNS ?? 250) },
  );
  for (const [name, count] of Object.entries(reached)) expect(count, name).toBeGreaterThan(3);
});
