// The whole of tune, with the real speech models and a real socket. It keeps to the virtual clock, on which only the planted delays take time.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { concat, writeWav } from "#audio";
import { LINE_RATE_HZ, realClock, SAMPLES_PER_MS, STAGES, sleep, VirtualClock } from "#core";
import {
  EmbeddedSpeech,
  loadAgent,
  loadScenarios,
  prepareTuning,
  Store,
  say,
  simulate,
  tuneReportHtml,
} from "#runtime";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { sealine } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

const PLANTED_MS = 400;
/** A frame of the line, a window of voice activity, and the fading of the last word. */
const GRAIN_MS = 100;
const speech = new EmbeddedSpeech();
const silence = (ms) => new Float32Array(ms * SAMPLES_PER_MS);
let spoken;
let question;

beforeAll(async () => {
  const voice = await speech.voice(realClock(), "john");
  spoken = async (text) => (await say(voice, text)).samples;
  question = concat([silence(500), await spoken("Are you open today?"), silence(500)]);
});
afterAll(() => speech.close());

/** The embedded models, where the recogniser's last words and the voice's first audio can be made late. */
function slowed({ recognition = 0, synthesis = 0 }) {
  const late = (clock) => async (embedded) => ({
    open: (emit, fail) =>
      embedded.open((result) => (result.settled ? clock.after(recognition, () => emit(result)) : emit(result)), fail),
  });
  return {
    inference: speech.inference,
    embedder: (clock) => speech.embedder(clock),
    perception: (clock, limits) => speech.perception(clock, limits, late(clock)),
    async voice(clock, name) {
      const voice = await speech.voice(clock, name);
      return {
        async *speak(text, options) {
          if (synthesis) await sleep(clock, synthesis);
          yield* voice.speak(text, options);
        },
      };
    },
  };
}

async function tuned(planted = {}, { audio = question, settings = "", files, reply = "Yes.", ...options } = {}) {
  const { turnWait = 0, firstToken = 0, firstClause = 0, carrier } = planted;
  const turn = settings || `turn: { minWaitMs: ${380 + turnWait}, maxWaitMs: ${380 + turnWait} }`;
  const folder = folderWith({ "agent.md": markdown(`name: Shop\ngreeting: Hi.\nfillers: false\n${turn}`), ...files });
  await writeWav(join(folder, "call.wav"), [audio], LINE_RATE_HZ);
  const standIn = (clock) => ({
    async *stream({ messages, tools }, signal) {
      await sleep(clock, firstToken, signal);
      if (tools.some(({ name }) => name === "book") && messages.at(-1).role === "user")
        return yield { type: "tool_call", name: "book", args: {} };
      yield { type: "text", text: reply.slice(0, 1) };
      await sleep(clock, firstClause, signal);
      yield { type: "text", text: reply.slice(1) };
    },
  });
  const { run } = await prepareTuning(await loadAgent(folder), [join(folder, "call.wav")], {
    ...{ speech: slowed(planted), env: {}, standIn, latencyMs: carrier },
    ...{ clockAt: () => new VirtualClock(), sweep: false, ...options },
  });
  return { ...(await run()), folder };
}

test("with nothing planted no stage is over its allowance, and a line with no latency costs a frame at most", async () => {
  const [{ blame, turns }] = (await tuned()).timings;
  expect(blame.isOver).toBe(false);
  expect(turns).toMatchObject([{ said: expect.stringContaining("open today"), answer: "Yes." }]);
  expect(turns[0].stages.carrier).toBeLessThanOrEqual(20);
  expect(Math.abs(turns[0].delayMs - turns[0].seenMs)).toBeLessThan(GRAIN_MS);
});

test.each(["turnWait", "recognition", "firstToken", "firstClause", "synthesis", "carrier"])(
  "400 ms planted in %s are found there, and the stages add up to what the far end saw",
  async (planted) => {
    const [{ blame, turns }] = (await tuned({ [planted]: PLANTED_MS })).timings;
    expect(blame).toMatchObject({ stage: planted, isOver: true });
    const [{ stages, seenMs }] = turns;
    const expectedMs = PLANTED_MS + (planted === "turnWait" ? 380 : 0);
    expect(Math.abs(stages[planted] - expectedMs)).toBeLessThan(GRAIN_MS);
    for (const other of STAGES.filter((stage) => stage !== planted && stage !== "turnWait"))
      expect(stages[other], other).toBeLessThanOrEqual(20);
    expect(Math.abs(Object.values(stages).reduce((sum, ms) => sum + ms) - seenMs)).toBeLessThan(GRAIN_MS);
  },
);

test("the sweep foretells the delay and the cut-ins that other settings really give", async () => {
  const [first, second] = [await spoken("I would like to"), await spoken("ask, are you open today?")];
  const audio = concat([silence(500), first, silence(1650), second, silence(500)]);
  const play = (turn, sweep) => tuned({ firstToken: 650 }, { audio, settings: `turn: ${JSON.stringify(turn)}`, sweep });
  const { sweep, timings } = await play({ minWaitMs: 2500 }, true);
  expect([sweep.present.cutIns, timings[0].cutIns]).toEqual([0, 0]);
  expect(Math.abs(sweep.present.delayMs - timings[0].delay.meanMs)).toBeLessThan(60);

  // Here the model, and not the wait, sets the delay.
  const hasty = sweep.points.find(({ cutIns }) => cutIns === 1);
  const [real] = (await play(hasty.settings, false)).timings;
  expect([real.cutIns, real.blame.stage]).toEqual([1, "firstToken"]);
  expect(Math.abs(hasty.delayMs - real.delay.meanMs)).toBeLessThan(60);
});

test("no tool that changes state is run, and words stay text in the report", async () => {
  const tools = `import { writeFileSync } from "node:fs";
    export default { book: { description: "Books.", parameters: { type: "object" }, run: () => writeFileSync(import.meta.dirname + "/booked", "") } };`;
  const reply = `Booked & "done" < 3 > 2.`;
  const report = await tuned({}, { files: { "tools.mjs": tools }, reply, sweep: true });
  expect(report.notes).toContain("Tools that may change something were not run, and took no time.");
  expect(existsSync(join(report.folder, "booked"))).toBe(false);

  const markup = `"><img src=x>`;
  Object.assign(report.timings[0].turns[0], { said: markup, answer: markup, source: markup });
  Object.assign(report.timings[0], { label: markup, errors: [markup] });
  const page = tuneReportHtml({ ...report, agent: markup, notes: [markup] });
  expect(page).toContain("&#34;&#62;&#60;img src=x&#62;");
  expect(page).not.toMatch(/<img|<script|https?:|url\(/);
});

test("the command times a stored call with two models, joins a turn that was cut in on, and first says what it will spend", async () => {
  const endpoint = await startChatStandIn(({ body }) => ({
    deltas: ["Yes."],
    status: body.model === "gone" ? 404 : undefined,
  }));
  onTestFinished(endpoint.close);
  const model = `model: { name: own, url: "${endpoint.url}", prices: { input: 1000000, output: 0 } }`;
  const folder = folderWith({
    "agent.md": markdown(`name: Shop\ngreeting: Hi.\nfillers: false\n${model}`),
    "scenarios/a.yaml": `model: [{ say: "Yes, all day long.", afterMs: 600 }]
steps: [{ say: "Are you open today?" }, { say: "Or are you closed?", interruptAfterMs: 0 }]`,
  });
  const store = await Store.open(join(folder, ".sealine"));
  const { log } = await simulate(folder, (await loadScenarios(folder, []))[0], { speech, store, env: {} });
  await store.close();
  const args = [
    "tune",
    ".",
    log[0].callId,
    "--model",
    "gone",
    "--no-sweep",
    "--json",
    "--html",
    "out/a.html",
    "--apply",
  ];

  const { code, stderr, lines } = await sealine(folder, args);
  expect(code, stderr).toBe(0);
  const [, tokens, cost] =
    /Timing 1 turn .*own at \S+ 3 requests, (\S+) tokens in .*?costing (\S+).*Timing calls/s.exec(stderr);
  const [{ stored, timings, changes }] = lines();
  const foretold = Number(tokens.replaceAll(",", ""));
  expect(Number(cost) / foretold).toBeCloseTo(1, 1);
  expect(foretold / 3 / (timings[0].usage.inputTokens / timings[0].usage.requests)).toBeCloseTo(1, 0);
  expect(stored).toMatchObject({ cutIns: 1, blame: { stage: "firstToken" }, stages: { firstToken: { tookMs: 600 } } });
  expect(timings).toMatchObject([
    { taken: 1, errors: [] },
    { taken: 1, turns: [] },
  ]);
  expect([timings[1].errors[0], changes]).toEqual([expect.stringContaining("404"), []]);
  expect(readFileSync(join(folder, "out/a.html"), "utf8")).toContain("Stored calls, as they went");
});
