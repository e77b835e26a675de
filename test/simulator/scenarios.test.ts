import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { writeWav } from "#audio";
import { realClock } from "#core";
import { findingsOf } from "#learning";
import { EmbeddedSpeech, loadScenarios, say, simulate } from "#runtime";
import { Playback } from "#simulator";
import { scoreTurn } from "../../scripts/bench/measure.ts";
import { folderWith, markdown } from "../support/folders.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const examples = await Promise.all(
  ["examples/clinic", "examples/bank", "examples/mobile", "examples/assistant"].map(async (folder) =>
    (await loadScenarios(folder, [])).map((scenario) => [scenario.file, folder, scenario]),
  ),
);

test.each(examples.flat())(
  "%s",
  async (_, folder, scenario) => {
    const { failures, log } = await simulate(folder, scenario, { speech, env: {} });
    expect(failures).toEqual([]);
    // This one asks on purpose what no document answers.
    const causes = scenario.file.endsWith("clinic/scenarios/questions.yaml") ? ["missing_answer"] : [];
    expect(findingsOf(log).map(({ cause }) => cause)).toEqual(causes);
  },
  600_000,
);

const AGENT = {
  "agent.md": markdown("name: Test\nfillers: false\ngreeting: Hello, how can I help?"),
  "tools.js":
    'export default { book: { description: "Books.", parameters: { type: "object" }, run() { throw new Error("real"); } } };',
};

async function run(yaml, prepare) {
  const folder = folderWith({ ...AGENT, "scenarios/a.yaml": yaml });
  await prepare?.(folder);
  const [scenario] = await loadScenarios(folder, ["a"]);
  const result = await simulate(folder, scenario, { speech, env: {} });
  return { ...result, failures: result.failures.map((failure) => failure.replace(`${folder}/scenarios/`, "")) };
}

const SCRIPT = `model:
  - { when: table, call: { name: book, args: { n: 2 } }, afterMs: 900 }
  - { afterTool: book, say: It is booked., call: { name: end_call } }
tools:
  book: { result: done, afterMs: 500 }
`;

test("each kind of expectation can fail, and names its line", async () => {
  const { failures } = await run(`${SCRIPT}steps:
  - say: Can you book me a table?
    expect:
      says: cancelled
      neverSays: booked
      hears: chair
      withinMs: 1000
      tools: { name: book, args: { n: 3 } }
      audible: cancelled
      modelSees: chair
      modelNeverSees: table
  - say: Are you there?
expect:
  outcome: transferred`);
  expect(failures).toEqual([
    'a.yaml:9: expected the agent to say "cancelled", but it said "It is booked."',
    expect.stringMatching(/^a\.yaml:14: expected the audio to hold "cancelled", but it held ".*booked/),
    'a.yaml:10: the agent said "booked".',
    expect.stringMatching(/^a\.yaml:11: expected the agent to hear "chair", but it heard ".*table/),
    'a.yaml:15: no request to the model held "chair".',
    'a.yaml:16: a request to the model held "table".',
    'a.yaml:13: expected book {"n":3} to run once, but it ran with {"n":2}.',
    expect.stringMatching(/^a\.yaml:12: expected an answer within 1000 ms, but one took 1\d\d\d ms/),
    "a.yaml:17: the call ended before this step.",
    "a.yaml:19: expected the outcome transferred, but it was completed.",
  ]);
});

test("a line can come from a clip, and a run on the virtual clock repeats exactly", async () => {
  const { samples } = await say(await speech.voice(realClock(), "john"), "Can you book me a table?");
  const writeClip = (folder) =>
    writeWav(join(folder, "scenarios/line.wav"), [new Float32Array(samples.length), samples], 8000);
  const yaml = `now: 2027-03-01T17:00:00Z\n${SCRIPT}steps:\n  - expect: { says: how can I help }\n  - { clip: line.wav, channel: 1, expect: { tools: book, says: booked } }`;
  const [first, second] = [await run(yaml, writeClip), await run(yaml, writeClip)];
  expect(first.failures).toEqual([]);
  expect(second.log.slice(1)).toEqual(first.log.slice(1));
  expect(second.recording).toEqual(first.recording);
});

test.each([
  ["steps:\n  - sya: Hi", 'a.yaml:2: unknown key "sya". Did you mean "say"?'],
  ["steps:\n  - say: Hi\n    press: 1", "a.yaml:2: a step does one of"],
  ["steps:\n  - press: 1x", 'a.yaml:2: "press" takes the keys'],
  ["steps:\n  - clip: gone.wav", /a\.yaml:2: .*gone\.wav/],
  [
    "steps:\n  - say: Hi\nexpect:\n  tools: { name: bok, times: 0 }",
    'a.yaml:4: unknown tool "bok". Did you mean "book"?',
  ],
  ["now: tomorrow\nsteps:\n  - say: Hi", 'a.yaml:1: "now" needs a date'],
  ["loss: 5\nsteps:\n  - say: Hi", 'a.yaml:1: "loss" is a share of the frames'],
  ["noise: 40\nsteps:\n  - say: Hi", 'a.yaml:1: "noise" is a level in dB'],
  ["noise: gone.wav\nsteps:\n  - say: Hi", /a\.yaml:1: .*gone\.wav/],
  ["exactWords: true\nsteps:\n  - clip: a.wav", 'a.yaml:1: "exactWords" needs words'],
  ["caller: Book a table", "a.yaml:1: a caller with a goal needs a language model"],
  ["", 'a scenario has either "steps"'],
])("the scenario %j is refused", async (yaml, message) => {
  await expect(run(yaml)).rejects.toThrow(message);
});

test("the play-out buffer returns a mark when it is reached, and every pending one on clear", () => {
  const returned = [];
  const playback = new Playback((name) => returned.push(name));
  for (const item of ["idle", new Float32Array(200), "a", new Float32Array(400), "b"]) playback.add(item);
  playback.play(160);
  expect(returned).toEqual(["idle"]);
  playback.play(160);
  expect(returned).toEqual(["idle", "a"]);
  playback.clear();
  expect(returned).toEqual(["idle", "a", "b"]);
});

test.each([
  ["an ordinary answer", [2600, 2620], [2100], { delayMs: 600, cutIn: false }],
  ["no answer", [], [2100], { delayMs: 8000, cutIn: false }],
  ["an answer to a request from before the last words", [2200], [1500], { delayMs: 8000, cutIn: false }],
  ["a cut-in, then an answer", [1800, 1820, 2900], [1200, 2100], { delayMs: 900, cutIn: true }],
  [
    "old speech that runs on into the answer's time",
    [2380, 2400, 2420, 3000],
    [1500, 2100],
    { delayMs: 1000, cutIn: false },
  ],
])("the benchmark's score for %s", (_, audibleAtMs, requestsAtMs, score) => {
  expect(scoreTurn({ startMs: 1000, endMs: 2000 }, audibleAtMs, requestsAtMs)).toMatchObject(score);
});
