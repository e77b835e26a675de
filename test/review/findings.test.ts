import { describe, expect, test } from "vitest";
import { endingOf, findingsOf } from "#learning";
import { errandCall, talkingCall } from "../support/errand-call.ts";
import { answeredCall } from "../support/fake-call.ts";

const found = ({ call }) => findingsOf(call.log).map(({ cause, subject }) => [cause, subject]);

async function converse(options, ...turns) {
  const call = await answeredCall(options);
  for (const turn of turns) {
    await call.say(turn);
    await call.wait(1500);
    await call.untilQuiet();
  }
  return call;
}

const lookUp = (afterMs, say) => ({
  script: [
    { afterTool: "look", say: "It is open." },
    { say, call: { name: "look" } },
  ],
  tools: { look: { afterMs } },
});

describe("dead air", () => {
  test("a filler does not hide a slow tool", async () => {
    const call = await converse(lookUp(5000), "is it open?");
    expect(call.heard()).toContain("moment");
    expect(found(call)).toEqual([["slow_tool", "look"]]);
  });

  test("a wait in the middle of a reply counts", async () => {
    expect(found(await converse(lookUp(5000, "Let me check."), "is it open?"))).toEqual([["slow_tool", "look"]]);
  });

  test("a tool that runs while the agent says something is no wait", async () => {
    const speech = "We have two branches in town, and the one by the station keeps the longer hours of the two.";
    expect(found(await converse(lookUp(4000, speech), "is it open?"))).toEqual([]);
  });

  test("a wait is put down to what took most of it", async () => {
    const options = lookUp(1000);
    options.script[0].afterMs = 2800;
    expect(found(await converse(options, "is it open?"))).toEqual([["slow_model", "the language model"]]);
  });

  test("a model may keep silent for a caller who asks it to, but not after a question", async () => {
    const after = async (words) => {
      const call = await converse({ script: [{ say: "<wait/>" }] }, words);
      await call.wait(4000);
      call.call.closed();
      return found(call);
    };
    expect(await after("can you hold on a second?")).toEqual([]);
    expect(await after("are you open today?")).toEqual([["silent_model", ""]]);
  });
});

describe("a model", () => {
  test("that asks the same thing again has not understood, unless the caller asked for that", async () => {
    const script = [{ say: "Which branch do you want?" }];
    expect(found(await converse({ script }, "I need a table.", "the riverside."))).toEqual([
      ["not_understood", "Which branch do you want?"],
    ]);
    expect(found(await converse({ script }, "I need a table.", "say that again."))).toEqual([]);
  });

  test("that declines lacks a skill or an answer", async () => {
    const script = [{ when: "parking", say: "I don't know." }, { say: "Sorry, I can't help with that." }];
    expect(found(await converse({ script }, "where is the parking?", "I need a refund."))).toEqual([
      ["missing_answer", "where is the parking?"],
      ["missing_skill", "I need a refund."],
    ]);
  });

  test("that repeats a look-up is in a loop, and fails", async () => {
    const script = [{ afterTool: "look", call: { name: "look" }, afterMs: 10 }, { call: { name: "look" } }];
    const call = await converse({ script, tools: { look: { readOnly: true } } }, "is it open?");
    expect(found(call)).toEqual([
      ["tool_loop", "look"],
      ["failing_service", "model"],
    ]);
  });

  test("whose call is malformed is at fault, and one whose call awaits consent is not", async () => {
    const script = [{ afterTool: "pay", say: "Sorry." }, { call: { name: "pay" } }];
    const after = async (pay) => found(await converse({ script, tools: { pay } }, "pay it."));
    expect(await after({ error: "Wrong arguments. amount is missing" })).toEqual([["wrong_tool_call", "pay"]]);
    expect(await after({ readBack: "Shall I pay?" })).toEqual([]);
  });
});

test("a caller who breaks in is no talk-over", async () => {
  const call = await answeredCall({
    script: [{ say: "We have two branches in town, and both of them are open all week." }],
  });
  await call.say("are you open?");
  await call.untilAudible();
  await call.wait(1500);
  await call.say("which is nearer?");
  await call.untilQuiet();
  expect(call.events("generation_end").map(({ how }) => how)).toContain("interrupted");
  expect(found(call)).toEqual([]);
});

test.each([
  ["We are open. Anything else?", "reached"],
  ["Which branch do you mean?", "missed"],
  ["Sorry, I don't know. Anything else?", "missed"],
])("a caller who hangs up after %j has %s the goal", async (say, ending) => {
  const { call } = await converse({ script: [{ say }] }, "are you open?");
  call.closed();
  expect(endingOf(call.log)).toBe(ending);
});

test("a failed tool loses the call, unless it then works", async () => {
  const after = async (...afterFailure) => {
    let runs = 0;
    const run = () => (runs++ === 0 ? Promise.reject(new Error("Down.")) : "done");
    const script = [
      { afterTool: "pay", say: "That is that." },
      { when: "goodbye", say: "Goodbye.", call: { name: "end_call" } },
      { call: { name: "pay" } },
    ];
    return endingOf((await converse({ script, tools: { pay: { run } } }, "pay it.", ...afterFailure)).call.log);
  };
  expect(await after("no, goodbye.")).toBe("missed");
  expect(await after("try it once more.", "no, goodbye.")).toBe("reached");
});

describe("an errand", () => {
  test("that is asked for what it does not have lacks a fact", async () => {
    const call = await talkingCall();
    await call.tell("What is the email address on the account?");
    await call.tell("Nothing else.");
    await call.until(call.isOver);
    expect(found(call)).toEqual([["missing_fact", expect.stringContaining("email")]]);
  });

  test("that keeps coming back to a menu is in a loop", async () => {
    const call = errandCall();
    const menu = "For billing, press one. For sales, press two.";
    for (let time = 0; time < 3; time++) await call.tell(menu);
    expect(found(call)).toEqual([["menu_loop", menu]]);
  });
});
