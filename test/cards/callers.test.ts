import { expect, test } from "vitest";
import { realClock } from "#core";
import { requestText } from "#simulator";
import { remembering } from "../../packages/runtime/learning/remembering.ts";
import { answeredCall } from "../support/fake-call.ts";
import { openOffice } from "./office.ts";

const TOOLS = `export default {
  check: { description: "Checks a caller.", verifies: true, run() {} },
  find: { description: "Finds a caller.", run() {} },
};`;
const RESULTS = {
  ann: { verified: true, person: "ann" },
  bob: { verified: true, person: "bob" },
  guess: { verified: false, person: "ann" },
  nameless: { verified: true },
};

/** All from one caller ID. Each word of `steps` has the model run a tool. */
async function callIn(office, opening, ...steps) {
  const wrap = remembering(office.agent, office.store.db, realClock(), (message) => office.problems.push(message));
  const toolbox = wrap({ run: async ({ args }) => ({ status: "ok", value: RESULTS[args.who] }) });
  const through = (name) => async (args) => (await call.clock.job(toolbox.run({ name, args }))).value;
  const call = await answeredCall({
    tools: { check: { verifies: true, run: through("check") }, find: { run: through("find") }, book: {} },
    script: [
      ...Object.keys(RESULTS).map((who) => ({ when: who, call: { name: "check", args: { who } } })),
      { when: "find", call: { name: "find", args: { who: "ann" } } },
      { when: "book", call: { name: "book", args: { day: "Friday" } } },
      ...["check", "find", "book", undefined].map((afterTool) => ({ afterTool, say: "Right." })),
    ],
  });
  for (const words of [opening, ...steps]) {
    await call.say(words);
    await call.wait(2500);
    await call.untilQuiet();
  }
  call.call.closed();
  await call.until(() => call.events("call_end").length > 0);
  await office.keep(call.call.log);
  await office.learning.learn();
  return { prompts: call.requests.map(requestText), log: JSON.stringify(call.call.log) };
}

test("a returning caller is remembered once they are verified, and to nobody else", async () => {
  const office = await openOffice({ files: { "tools.js": TOOLS } });
  await callIn(office, "it is about my rash", "ann", "book");
  await callIn(office, "it is about my knee", "ann", "bob");
  await callIn(office, "it is about my tooth", "nameless");
  for (const steps of [["guess", "find"], ["bob"], ["nameless"]])
    expect((await callIn(office, "hello", ...steps)).log).not.toMatch(/rash|Friday|knee|tooth/);

  const { prompts } = await callIn(office, "hello", "ann");
  expect(prompts.slice(0, -1).join()).not.toMatch(/rash|Friday/);
  expect(prompts.at(-1)).toMatch(/earlierCalls.*about my rash.*Done: book \(day: Friday\)/);
  expect(prompts.at(-1)).not.toMatch(/knee|tooth/);
  expect(await office.cards()).toEqual([]);
});
