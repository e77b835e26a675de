import { expect, test } from "vitest";
import { sleep, waterfallOf } from "#core";
import { ClauseSplitter } from "#language";
import { Crowd } from "#perception";
import { Pace } from "#thinker";
import { answeredCall } from "../support/fake-call.ts";
import { fakeVoice } from "../support/fake-speech.ts";

const QUESTION = "where is my parcel";
const ANSWER = "Your parcel comes on Friday.";

const modelOf = (firstTokenMs, tokenMs) => (clock) => ({
  async *stream(_, signal) {
    for (const [index, text] of ANSWER.match(/\s*\S+/g).entries()) {
      await sleep(clock, index === 0 ? firstTokenMs : tokenMs, signal);
      yield { type: "text", text };
    }
  },
});
const brief = (clock) => ({ pace: new Pace(clock), voiceRunsOn: true });

function crowdOf(others) {
  const crowd = new Crowd(1);
  for (let index = 0; index < others; index++) crowd.add({});
  return crowd;
}

async function afterTurns(options, turns) {
  const call = await answeredCall({ model: modelOf(300, 10), ...options });
  for (const words of turns) {
    await call.say(words);
    await call.untilQuiet();
  }
  return call;
}

test("with few calls the model is asked before the pause is certain, and only once", async () => {
  const [few, more] = await Promise.all([0, 2].map((others) => afterTurns({ crowd: crowdOf(others) }, [QUESTION])));
  const [soon, late] = [few, more].map(({ call }) => waterfallOf(call.log)[0]);
  expect(late.delayMs - soon.delayMs).toBeGreaterThanOrEqual(60);
  expect(Math.abs(soon.stages.recognition - late.stages.recognition)).toBeLessThanOrEqual(20);
  expect(few.requests).toHaveLength(1);
  expect(few.heard()).toBe(more.heard());
});

test("a reply that began in a lull is never heard if the caller goes on", async () => {
  const call = await answeredCall({ crowd: crowdOf(0), script: [{ say: "Cancelled." }, { say: "Kept." }] });
  await call.say("can you cancel my order");
  await call.wait(160);
  await call.say("or no keep it please");
  await call.untilQuiet();
  expect(call.requests.length).toBeGreaterThan(1);
  expect(call.events("turn")).toMatchObject([{ text: "can you cancel my order or no keep it please" }]);
  expect(call.events("commit")).toHaveLength(1);
});

test("a request that was made in a lull is called off as soon as the voice goes on", async () => {
  const call = await answeredCall({ crowd: crowdOf(0), model: modelOf(300, 10), isModelPlain: true });
  await call.say(QUESTION);
  await call.wait(140);
  expect(call.requests.map(({ signal }) => signal.aborted)).toEqual([false]);
  await call.say("now");
  expect(call.requests.map(({ signal }) => signal.aborted)).toEqual([true]);
});

test.each([
  [false, 2],
  [true, 1],
])("when it is %s that the model is known not to think, a long turn takes %i requests", async (isModelPlain, count) => {
  const call = await afterTurns({ isModelPlain }, [`after all of this waiting about ${QUESTION}`]);
  expect(call.requests).toHaveLength(count);
});

test("with many calls the same words take fewer recognitions, and a call that ends leaves the crowd", async () => {
  const words = `${"one more thing about this ".repeat(3)}${QUESTION}`;
  const crowd = crowdOf(4);
  const [some, many] = await Promise.all([crowdOf(2), crowd].map((crowd) => afterTurns({ crowd }, [words])));
  expect(many.clips.length).toBeLessThan(some.clips.length / 2);
  expect(many.events("turn")[0].text).toBe(words);
  many.call.closed();
  await many.wait(100);
  expect(crowd.size).toBe(4);
});

test("a pressed server recognises no pause that is too short to end a turn", async () => {
  const counts = [];
  for (const others of [4, 12]) {
    const call = await answeredCall({ crowd: crowdOf(others) });
    await call.say("where is");
    await call.wait(160);
    await call.say("my parcel");
    await call.untilQuiet();
    expect(call.events("turn")).toMatchObject([{ text: QUESTION }]);
    counts.push(call.clips.length);
  }
  expect(counts).toEqual([2, 1]);
});

test.each([
  [10, ["Your parcel", "comes on Friday."]],
  [60, [ANSWER]],
])("a model that takes %i ms a word is spoken as %j, once its pace is known", async (tokenMs, pieces) => {
  const asked = [];
  const voice = (lexicon, clock) => ({
    speak(text, options) {
      asked.push({ text, runsOn: options.runsOn, lead: options.lead });
      return fakeVoice(lexicon, clock).speak(text, options);
    },
  });
  const call = await afterTurns({ model: modelOf(300, tokenMs), brief, voice }, [QUESTION, QUESTION]);
  const [first, rest] = pieces;
  expect(asked.slice(2)).toEqual(
    rest
      ? [
          { text: first, runsOn: "comes" },
          { text: rest, lead: first },
        ]
      : [{ text: first }],
  );
  expect(call.heard()).toBe(`Hello? ${ANSWER} ${ANSWER}`);
});

test.each([
  ["Anna thank", "Anna"],
  ["Anna th", undefined],
  ["I can tell", "I can"],
  ["Sure thing", undefined],
  ["Anna which", undefined],
  ["Hello John Smith", undefined],
  ["It costs twenty five", undefined],
  ["It is March first", undefined],
  ["You owe $5 per", undefined],
  ["[EMO:happy] Lovely to", undefined],
  ["Sure, I can tell", undefined],
])("a reply that begins %j can open with %j", (text, opening) => {
  const splitter = new ClauseSplitter();
  splitter.push(text);
  expect(splitter.opening()?.text).toBe(opening);
});

test("a model that has proved slow gets its filler at once, and a quick one gets none", async () => {
  const slow = await afterTurns({ model: modelOf(2000, 10), brief }, [QUESTION, QUESTION]);
  const [first, second] = waterfallOf(slow.call.log);
  expect(first.firstSoundMs - first.decidedAfterMs).toBeGreaterThanOrEqual(800);
  expect(second.firstSoundMs - second.decidedAfterMs).toBeLessThan(100);
  const quick = await afterTurns({ model: modelOf(700, 10), brief }, [QUESTION, QUESTION]);
  expect(quick.heard()).toBe(`Hello? ${ANSWER} ${ANSWER}`);
});

test("a caller who overtakes a reply is not taken to answer its question", async () => {
  const call = await answeredCall({
    greeting: "How can I help?",
    script: [{ say: "Of course. What is your address?" }],
  });
  await call.say("i need a new card");
  await call.untilAudible();
  await call.say("can you send one today");
  await call.wait(700);
  expect(call.events("turn")).toHaveLength(2);
  await call.untilQuiet();
  expect(call.events("listen").at(-1).expected.kind).toBe("address");
});

test("a please that follows an answer after a pause leaves one whole reply", async () => {
  const call = await answeredCall({ greeting: "What day suits you?", model: modelOf(0, 0) });
  await call.say("Friday");
  await call.wait(340);
  await call.say("please");
  await call.untilQuiet();
  expect(call.events("generation_end").filter(({ how }) => how === "finished")).toHaveLength(1);
  expect(call.heard()).toMatch(/Your parcel comes on Friday\.$/);
});
