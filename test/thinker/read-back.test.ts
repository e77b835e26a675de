import { afterAll, expect, test } from "vitest";
import { EmbeddedSpeech, loadAgent } from "#runtime";
import { procedureThinker } from "#thinker";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const ASK = '{ ask: "Which order?", slot: order, type: digits }';
const RUN = '{ run: track, with: { order: "{{order}}" } }';
const CONFIRM = '{ confirm: "Track {{order}}?" }';

/** A call whose perception reports whatever the test says. */
async function callWith({ steps, ...options }) {
  const skill = `name: track\ndescription: Track.\nexamples: [track my order]\nsteps: [${steps}]`;
  const folder = folderWith({
    "agent.md": markdown("name: A"),
    "skills/track/SKILL.md": markdown(skill),
    "tools.js": "export default { track: { description: 'd', parameters: { type: 'object' }, run() {} } };",
  });
  let call;
  let emit;
  const contexts = [];
  const embedder = await speech.embedder({ job: (work) => call?.clock.job(work) ?? work });
  const repertoire = { ...(await loadAgent(folder)), readOnlyTools: [], hasFallback: false, hasModel: false };
  const perception = (given) => {
    emit = given;
    return { hear() {}, steer: (context) => contexts.push(context), flush() {}, close() {} };
  };
  const thinker = await procedureThinker(repertoire, embedder);
  call = await answeredCall({ thinker, perception, tools: { track: {} }, ...options });
  const tell = async (text, confidence) => {
    const from = call.heard().length;
    emit({ type: "speak_end", text, confidence });
    await call.untilQuiet();
    return call.heard().slice(from).trim();
  };
  await tell("track my order");
  return { ...call, emit, tell, contexts, orders: () => call.toolRuns.map(({ args }) => args.order) };
}

test("a value that was heard well is used at once", async () => {
  const call = await callWith({ steps: [ASK, RUN] });
  await call.tell("4155", 0.9);
  expect(call.orders()).toEqual(["4155"]);
});

test.each([
  [["yes"], "4155"],
  [["4155"], "4155"],
  [["no, 4156", "yes"], "4156"],
  [["no", "4157"], "4157"],
])("an unsure value is read back, and %j makes it %s", async (lines, order) => {
  const call = await callWith({ steps: [ASK, RUN] });
  expect(await call.tell("4155", 0.5)).toBe("I heard 4 1 5 5. Is that right?");
  for (const line of lines) {
    expect(call.orders()).toEqual([]);
    await call.tell(line, 0.95);
  }
  expect(call.orders()).toEqual([order]);
});

test("noise makes read-backs stricter for as long as it lasts", async () => {
  const call = await callWith({ steps: [ASK, RUN] });
  call.emit({ type: "noise" });
  expect(await call.tell("4155", 0.9)).toContain("I heard");
  call.emit({ type: "background_end", of: "noise" });
  await call.tell("no", 1);
  await call.tell("4156", 0.9);
  expect(call.orders()).toEqual(["4156"]);
});

test("a procedure's own read-back is enough, and an unsure yes to it is asked for again", async () => {
  const call = await callWith({ steps: [ASK, CONFIRM, RUN] });
  expect(await call.tell("4155", 0.5)).toBe("Track 4 1 5 5?");
  expect(await call.tell("yes", 0.5)).toBe("Sorry, was that a yes?");
  expect(call.orders()).toEqual([]);
  await call.tell("yes", 0.95);
  expect(call.orders()).toEqual(["4155"]);
});

test("perception is told what was asked, and the names that either side has said", async () => {
  const call = await callWith({ steps: [ASK, RUN], greeting: "This is Eastwick Parcels." });
  await call.tell("It was sent by Okafor");
  expect(call.contexts.at(-1)).toMatchObject({ expected: { kind: "digits" }, recent: ["Eastwick Parcels", "Okafor"] });
});
