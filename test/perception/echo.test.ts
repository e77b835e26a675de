import { afterAll, beforeAll, expect, test } from "vitest";
import { concat, levelDb } from "#audio";
import { realClock } from "#core";
import { comparableWords } from "#language";
import { withoutEcho } from "#perception";
import { EmbeddedSpeech, say } from "#runtime";
import { echoLine, framesOf } from "#simulator";
import { echoCalls } from "../../scripts/echo-call.ts";

const speech = new EmbeddedSpeech();
const GREETING = "Hello, this is the bank. How can I help you today?";
const REPLY = "Very well.";
let run;
let agent;
let caller;

beforeAll(async () => {
  run = await echoCalls(speech);
  agent = (await say(await speech.voice(realClock()), GREETING)).samples;
  caller = (await say(await speech.voice(realClock(), "john"), "Wait, I need to cancel my order.")).samples;
});
afterAll(() => speech.close());

const ofType = (log, type) => log.filter((event) => event.type === type);

test.each([
  { delayMs: 200, lossDb: 15 },
  { delayMs: 20, lossDb: 6 },
  { delayMs: 800, lossDb: 6, roomMs: 400 },
  { delayMs: 450, lossDb: 8, clipAt: 0.15 },
  { delayMs: 320, lossDb: 30, noiseDb: -65 },
])("FR-09: an echo by %j neither pauses the agent nor makes a turn", async (path) => {
  const log = await run({ path, greeting: GREETING, reply: REPLY, seed: 1 });
  expect(ofType(log, "speak_start")).toEqual([]);
  expect(ofType(log, "utterance_end")).toMatchObject([{ heard: GREETING }]);
});

test.each([
  { delayMs: 200, lossDb: 15 },
  { delayMs: 650, lossDb: 8, roomMs: 300 },
])("FR-09: speech over an echo by %j interrupts, and is the only turn", async (path) => {
  const call = { greeting: GREETING, reply: REPLY, caller: { atMs: 1200, samples: caller }, seed: 2 };
  const [plain, echoed] = [await run(call), await run({ ...call, path })];
  const onsets = [plain, echoed].map((log) => ofType(log, "speak_start").map(({ atMs }) => atMs));
  expect(Math.abs(onsets[1][0] - onsets[0][0])).toBeLessThanOrEqual(100);
  const words = ofType(echoed, "turn").flatMap(({ text }) => comparableWords(text));
  expect(words.slice(-6).join(" ")).toBe("i need to cancel my order");
  expect(words.length).toBeLessThanOrEqual(7);
  expect(ofType(echoed, "utterance_end").at(0).cut).toBe(true);
  expect(ofType(echoed, "utterance_end").at(-1)).toMatchObject({ heard: REPLY });
});

test("FR-09: speech that resumes after an acknowledgement is not paused again by its echo", async () => {
  const okay = (await say(await speech.voice(realClock(), "john"), "Okay.")).samples;
  const call = { greeting: GREETING, reply: REPLY, caller: { atMs: 1000, samples: okay }, seed: 3 };
  const log = await run({ ...call, path: { delayMs: 500, lossDb: 8 } });
  expect(ofType(log, "speak_start")).toHaveLength(1);
  expect(ofType(log, "utterance_end").at(0)).toMatchObject({ heard: GREETING });
});

/** The remover alone. `play` has the carrier play samples, and gives what was passed on for each inbound frame. */
function remover() {
  let passed = [];
  const listener = withoutEcho(() => ({ hear: (samples) => passed.push(samples) }))(() => {});
  const play = (line, played, said = new Float32Array()) =>
    framesOf(played).map((frame, index) => {
      const inbound = line(frame, said.subarray(160 * index));
      passed = [];
      listener.hear(inbound);
      return { inbound, passed: concat(passed) };
    });
  return { voice: listener.ownVoice, play };
}

const silence = (ms) => new Float32Array(8 * ms);
const loudestDb = (frames) => Math.max(...frames.map(({ passed }) => levelDb(passed)));

test("with no echo, audio passes unchanged, and after the first seconds of our speech at once", () => {
  const { voice, play } = remover();
  const line = echoLine({ delayMs: 0, lossDb: Infinity, noiseDb: -60 });
  const [early, , late] = [0, 1, 2].map(() => {
    voice.send(agent);
    return play(line, concat([agent, silence(1000)]), concat([silence(400), caller]));
  });
  expect(concat(early.map(({ passed }) => passed))).toEqual(concat(early.map(({ inbound }) => inbound)));
  for (const { inbound, passed } of late) expect(passed).toEqual(inbound);
});

test.each([7, 53, 180, 400])("the echo is found again when the carrier starts %i ms later than before", (lateMs) => {
  const { voice, play } = remover();
  const line = echoLine({ delayMs: 300, lossDb: 10 });
  for (const waitMs of [0, lateMs, 0]) {
    voice.send(agent);
    const frames = play(line, concat([silence(waitMs), agent, silence(800)]));
    expect(frames.filter(({ passed }) => levelDb(passed) > -60).length).toBeLessThanOrEqual(2);
  }
});

test("what the carrier plays before a clear reaches it is not heard", () => {
  const { voice, play } = remover();
  const line = echoLine({ delayMs: 300, lossDb: 10 });
  const frames = framesOf(agent);
  const levels = frames.map((frame, index) => (index > 60 ? levelDb(frame) : -100));
  const loudest = 160 * levels.indexOf(Math.max(...levels));
  voice.send(agent);
  play(line, agent.subarray(0, loudest));
  voice.clear();
  expect(loudestDb(play(line, concat([agent.subarray(loudest, loudest + 480), silence(800)])))).toBeLessThan(-60);
});

test("an echo that starts in the middle of a call is removed, and so is the next when the path changes", () => {
  const { voice, play } = remover();
  for (const path of [{ lossDb: Infinity }, { lossDb: Infinity }, { lossDb: 20 }, { delayMs: 600, lossDb: 8 }]) {
    voice.send(agent);
    const frames = play(echoLine({ delayMs: 150, ...path }), concat([agent, silence(1000)]));
    expect(loudestDb(frames.slice(50))).toBeLessThan(-60);
  }
});

test("a caller whose first sound happens to be like ours is not muted", () => {
  const { voice, play } = remover();
  const onset = agent.findIndex((sample) => Math.abs(sample) > 0.02);
  const likeOurs = agent.slice(0, onset + 300).map((sample) => sample / 4);
  const words = caller.subarray(caller.findIndex((sample) => Math.abs(sample) > 0.02)).map((sample) => sample / 4);
  voice.send(agent);
  const frames = play(echoLine({ delayMs: 0, lossDb: Infinity }), agent, concat([silence(700), likeOurs, words]));
  const [inbound, passed] = ["inbound", "passed"].map((side) => concat(frames.slice(45, 65).map((each) => each[side])));
  expect(levelDb(passed)).toBeGreaterThan(levelDb(inbound) - 2);
});
