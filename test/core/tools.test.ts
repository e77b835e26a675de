import { describe, expect, test } from "vitest";
import { actionOf, admit } from "../../packages/core/loop/gate.ts";
import { answeredCall, puppetPerception } from "../support/fake-call.ts";

const book = { name: "book", args: { day: "Friday" } };
/** A model that tries to book whenever the caller speaks. */
const eagerScript = [{ call: book }, { afterTool: "book", say: "You are booked for Friday at nine in the morning." }];

test.each([
  ["while it runs", 500],
  ["just after it returns", 2350],
])("FR-13: a booking interrupted %s runs once, and the next request holds its result", async (_, afterMs) => {
  const call = await answeredCall({ script: eagerScript, tools: { book: { afterMs: 2000, run: () => "ref 7" } } });
  await call.say("book it please");
  await call.until(() => call.toolRuns.length === 1);
  await call.wait(afterMs);
  const requestsBefore = call.requests.length;
  await call.say("sorry which day was that");
  await call.untilQuiet();

  expect(call.toolRuns).toHaveLength(1);
  const { messages } = call.requests[requestsBefore];
  const index = messages.findIndex(({ role }) => role === "tool");
  expect(messages[index - 1].toolCalls).toMatchObject([book]);
  expect(messages[index].text).toBe("ref 7");
  expect(call.requests.at(-1).messages.at(-1).text).toMatch(/^Not run again.*ref 7/);
});

test("FR-14: a tool call with no text starts at once, and its result is spoken", async () => {
  const call = await answeredCall({ script: eagerScript, tools: { book: {} } });
  await call.say("book it please");
  await call.untilQuiet();
  // A change waits for the end of the turn, and for nothing else.
  const [{ atMs: requestMs }, { atMs: turnMs }] = [call.events("tool_request")[0], call.events("turn")[0]];
  expect(call.events("tool_start")[0].atMs).toBe(Math.max(requestMs, turnMs));
  expect(call.heard()).toBe("Hello? You are booked for Friday at nine in the morning.");
});

test("FR-05: a slow tool gets a holding phrase and no idle prompt, even after line noise", async () => {
  const call = await answeredCall({
    script: eagerScript,
    tools: { book: { afterMs: 15_000 } },
    limits: { idleMs: 5000 },
  });
  await call.say("book it please");
  await call.wait(2000);
  await call.cough(200);
  await call.untilQuiet();
  expect(call.heard()).toMatch(/^Hello\? One moment, please\. .+\. You are booked/);
  expect(call.requests.at(-1).messages.slice(-2)).toMatchObject([
    { text: expect.stringContaining("One moment") },
    { role: "tool" },
  ]);
});

test("a change that times out is unknown, is not run again, and is corrected by a late result", async () => {
  const tools = { book: { afterMs: 12_000, ignoresCancel: true } };
  const call = await answeredCall({ script: eagerScript, tools, limits: { toolMs: 1000 } });
  for (const line of ["book it please", "try again please"]) {
    await call.say(line);
    await call.untilQuiet();
    expect(call.requests.at(-1).messages.at(-1).text).toContain("Outcome unknown");
  }
  expect(call.toolRuns).toHaveLength(1);
  await call.wait(8000);
  expect(call.history().find(({ role }) => role === "tool").result.status).toBe("ok");
});

test("a change is stored before it runs, and does not run if it cannot be", async () => {
  const flush = () => Promise.reject(new Error("disk full"));
  const call = await answeredCall({ script: eagerScript, tools: { book: {} }, flush });
  await call.say("book it please");
  await call.untilQuiet();
  expect(call.toolRuns).toEqual([]);
  expect(call.requests.at(-1).messages.at(-1).text).toBe("Error: disk full");
});

test("a look-up runs during the caller's pause, before the turn is over", async () => {
  const script = [
    { call: { name: "find" }, afterMs: 50 },
    { afterTool: "find", say: "Found." },
  ];
  const call = await answeredCall({ script, tools: { find: { readOnly: true } } });
  await call.say("my order is late");
  await call.untilQuiet();
  expect(call.events("tool_result")[0].atMs).toBeLessThan(call.events("turn")[0].atMs);
  expect(call.heard()).toBe("Hello? Found.");
});

test("a model that calls tools for ever is stopped", async () => {
  const script = [
    { call: { name: "find" }, afterMs: 0 },
    { afterTool: "find", call: { name: "find" }, afterMs: 0 },
  ];
  const call = await answeredCall({ script, tools: { find: { readOnly: true } } });
  await call.say("look please");
  await call.untilQuiet();
  expect(call.toolRuns).toHaveLength(10);
  expect(call.heard()).toContain("Sorry, I had trouble");
});

const run = (id, name, status, generation = id) => ({
  id,
  action: actionOf({ name, args: {} }),
  status,
  generation,
  readOnly: false,
});

test.each([
  ["a first request", [], "run"],
  ["one that is running", [run(1, "book", "running")], "repeat"],
  ["one that succeeded", [run(1, "book", "ok")], "repeat"],
  ["one that failed", [run(1, "book", "failed")], "run"],
  ["one followed by another change in the same reply", [run(1, "book", "ok"), run(2, "text", "ok", 1)], "repeat"],
  ["one that a later reply cancelled", [run(1, "book", "ok"), run(2, "cancel", "ok")], "run"],
  ["one of unknown outcome, whatever followed", [run(1, "book", "unknown"), run(2, "cancel", "ok")], "repeat"],
])("the gate on %s", (_, runs, verdict) => {
  const verdictIf = (turnIsOver) => admit({ name: "book", args: {} }, { readOnly: false }, { turnIsOver, runs }).type;
  expect(verdictIf(true)).toBe(verdict);
  expect(verdictIf(false)).toBe("wait");
});

test("the conversation goes on beside a slow change, whose result is told when it comes", async () => {
  const script = [
    { sees: "has now ended", say: "It went through." },
    { when: "open", say: "Until five." },
    { call: book },
  ];
  const call = await answeredCall({ script, tools: { book: { afterMs: 9000 } }, fillers: false });
  await call.say("book it please");
  await call.wait(1500);
  await call.say("when are you open");
  await call.until(() => call.heard().includes("went through"));
  expect(call.heard()).toMatch(/Until five\..*It went through\.$/);
  expect(call.toolRuns).toHaveLength(1);
  expect(call.requests[1].messages.find(({ role }) => role === "tool").text).toBe("Still running.");
});

test("a look-up keeps its result through an interruption", async () => {
  const script = [
    { sees: "shelf 4", say: "Shelf four." },
    { when: "hurry", say: "Of course." },
    { call: { name: "find" } },
  ];
  const tools = { find: { readOnly: true, afterMs: 4000, run: () => "shelf 4" } };
  const call = await answeredCall({ script, tools });
  await call.say("where is it please");
  await call.wait(2200);
  await call.say("do hurry please");
  await call.until(() => call.heard().includes("Shelf four."));
  expect(call.toolRuns).toHaveLength(1);
});

describe("a tool that needs a yes", () => {
  const tools = { book: { readBack: "That is Friday at nine for two people. Shall I book it?" } };
  const script = [
    { afterTool: "book", say: "Booked." },
    { when: "weather", say: "Sunny. Do you like that?" },
    { call: book },
  ];
  async function readBack() {
    const call = await answeredCall({ script, tools });
    await call.say("book it please");
    await call.untilAudible();
    return call;
  }

  test("is read back by the gate, and runs on the yes with no word from the model", async () => {
    const call = await readBack();
    await call.untilQuiet();
    expect(call.toolRuns).toEqual([]);
    await call.say("yes please");
    await call.untilQuiet();
    expect(call.heard()).toBe(`Hello? ${tools.book.readBack} Booked.`);
    expect(call.toolRuns).toMatchObject([book]);
    expect(call.requests).toHaveLength(2);
  });

  test.each([[["no"]], [["mm-hm"]], [["yes on Saturday"]], [["how is the weather", "yes"]]])(
    "does not run after %j, however often the model asks",
    async (lines) => {
      const call = await readBack();
      for (const line of lines) {
        await call.untilQuiet();
        await call.say(line);
      }
      await call.untilQuiet();
      expect(call.toolRuns).toEqual([]);
    },
  );

  test.each([
    [0.3, 0],
    [0.99, 1],
  ])("after a yes heard with confidence %d, runs %d times", async (confidence, runs) => {
    const { perception, perceive } = puppetPerception();
    const call = await answeredCall({ script, tools, perception });
    for (const event of [{ text: "book it" }, { text: "yes", confidence }]) {
      perceive({ type: "speak_end", ...event });
      await call.untilQuiet();
    }
    expect(call.toolRuns).toHaveLength(runs);
  });

  test("does not run on a yes that cuts the read-back short", async () => {
    const call = await readBack();
    await call.wait(900);
    await call.say("yes go ahead");
    await call.untilQuiet();
    expect(call.toolRuns).toEqual([]);
    expect(call.heard()).toMatch(/Shall I book it\?$/);
  });
});

describe("a tool that needs a verified caller", () => {
  const tools = {
    balance: { readOnly: true, needsVerified: true },
    check: { verifies: true, run: ({ word }) => ({ verified: word === "swordfish" }) },
  };
  const guesses = ["cod", "eel", "ray", "swordfish"];
  const script = [
    ...guesses.map((word) => ({ when: word, call: { name: "check", args: { word } } })),
    { afterTool: "check", call: { name: "balance" } },
    { afterTool: "balance", say: "There." },
  ];

  test.each([
    [["cod", "eel", "swordfish"], 1],
    [guesses, 0],
  ])("after the guesses %j runs %i times", async (words, times) => {
    const call = await answeredCall({ script, tools });
    for (const word of words) {
      await call.say(`${word} please`);
      await call.untilQuiet();
    }
    expect(call.toolRuns.filter(({ name }) => name === "check")).toHaveLength(3);
    expect(call.toolRuns.filter(({ name, verified }) => name === "balance" && verified)).toHaveLength(times);
    expect(call.toolRuns).toHaveLength(3 + times);
  });
});
