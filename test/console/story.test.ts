// What the timeline makes of the logs that the real loop writes.
import { expect, test } from "vitest";
import { flagsOf, storyOf } from "../../apps/console/call/story.ts";
import { answeredCall } from "../support/fake-call.ts";

const LONG = "One two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen.";

const entriesOf = ({ call }, ...kinds) => storyOf(call.log).entries.filter(({ kind }) => kinds.includes(kind));
const told = (call, ...kinds) => entriesOf(call, ...kinds).map((entry) => [entry.text, ...flagsOf(entry)]);

async function intoLongReply() {
  const call = await answeredCall({ script: [{ when: "wait", say: "Yes?" }, { say: LONG }] });
  await call.say("tell me everything please");
  await call.untilAudible();
  await call.wait(1500);
  return call;
}

test("cut speech is split where the caller stopped hearing it, and ends when its audio did", async () => {
  const call = await intoLongReply();
  await call.say("wait a moment please");
  await call.untilQuiet();
  const [, heard, unheard, reply] = entriesOf(call, "heard", "unheard").filter((entry) => !entry.isSuperseded);
  expect(call.heard()).toBe(`Hello? ${heard.text} ${reply.text}`);
  expect(`${heard.text} ${unheard.text}`).toBe(LONG);
  expect([flagsOf(heard), flagsOf(unheard)]).toEqual([["cut"], ["not heard"]]);
  expect([heard.toMs, unheard.fromMs]).toEqual([call.clearsAtMs[0], call.clearsAtMs[0]]);
});

test("mm-hm is no turn, and shows as a pause in speech that was all heard", async () => {
  const call = await intoLongReply();
  await call.say("mm-hm");
  await call.untilQuiet();
  expect(told(call, "words", "heard", "unheard", "note")).toEqual([
    ["Hello?"],
    ["tell me everything please"],
    [LONG],
    ["mm-hm", "not a turn"],
    ["Paused for a sound, then went on"],
  ]);
});

test("a cut thought stands between the words before and after it, and the next one resumes it", async () => {
  const call = await answeredCall({
    script: [
      { when: "cheaper", say: "<thought>So it is less.</thought>Yes." },
      { say: `<thought>${"Which plan? ".repeat(200)}</thought><wait/>`, tokenMs: 40 },
    ],
  });
  await call.say("I want to move to the");
  await call.wait(1200);
  await call.say("cheaper one please");
  await call.untilQuiet();
  const [before, cut, after, resumed] = entriesOf(call, "words", "thought");
  expect([before.text, after.text]).toEqual(["I want to move to the", "cheaper one please"]);
  expect(cut).toMatchObject({ text: expect.stringMatching(/^Which plan/), isCut: true, isSuperseded: true });
  expect(resumed).toMatchObject({ text: "So it is less.", isCut: false, resumes: cut.id });

  const rounds = entriesOf(call, "round");
  expect(rounds.map(({ request }) => request.number)).toEqual(call.requests.map((_, index) => index + 1));
  expect(rounds.find(({ id }) => id === cut.request).how).toBe("superseded");
  expect(rounds.at(-1)).toMatchObject({ id: resumed.request, how: "finished" });
});

test("a tool lasts until its result, and each part of a live call's log can be told", async () => {
  const call = await answeredCall({
    script: [{ afterTool: "look", say: "Found it." }, { call: { name: "look", args: { id: 7 } } }],
    tools: { look: { readOnly: true, afterMs: 600, run: () => ({ found: true }) } },
  });
  await call.say("look it up please");
  await call.untilQuiet();
  const [tool] = entriesOf(call, "tool");
  expect(tool).toMatchObject({ text: "look", args: { id: 7 }, result: { status: "ok", value: { found: true } } });
  expect(tool.toMs - tool.fromMs).toBe(600);

  const { log } = call.call;
  for (let length = 0; length <= log.length; length++) {
    const { entries, endMs, isLive } = storyOf(log.slice(0, length));
    expect(isLive).toBe(true);
    expect(new Set(entries.map(({ id }) => id)).size).toBe(entries.length);
    for (const { fromMs, toMs } of entries)
      expect([0 <= fromMs, fromMs <= toMs, toMs <= endMs]).toEqual([true, true, true]);
  }
});
