import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeWav } from "#audio";
import { realClock } from "#core";
import { say } from "#runtime";
import { loadRecording } from "../../packages/runtime/replay/recording.ts";
import { sealine } from "../support/command-line.ts";
import { folderWith } from "../support/folders.ts";
import { models, ranIn, replayed, shopWith, speech, textsOf } from "./shop.ts";

/** A person took this call, and read nothing back. Their "Okay" falls in the middle of the caller's turn. */
const SCRIPT = [
  [1, 500, "Good morning, how can I help you?"],
  [0, 4000, "I want to order something."],
  [1, 7000, "What would you like to order?"],
  [0, 10_000, "Let me have"],
  [1, 12_000, "Okay."],
  [0, 13_200, "the toaster, please."],
  [1, 16_000, "It is on its way to you now."],
  [0, 19_000, "Thank you, goodbye."],
];

const channels = [new Float32Array(22 * 8000), new Float32Array(22 * 8000)];
for (const [channel, atMs, text] of SCRIPT) {
  const voice = await speech.voice(realClock(), channel === 0 ? "john" : undefined);
  channels[channel].set((await say(voice, text)).samples, atMs * 8);
}
const mixed = channels[0].map((sample, index) => sample + channels[1][index]);

async function saved(tracks, files = {}) {
  const file = join(folderWith(files), "call.wav");
  await writeWav(file, tracks, 8000);
  return file;
}

const startsOf = async (tracks, options) =>
  (await loadRecording(await saved(tracks), models, options)).farSide.turns.map(({ startMs }) =>
    Math.floor(startMs / 1000 + 0.1),
  );

test.each([
  ["two channels", channels, {}],
  ["the far side on the second", channels.toReversed(), { channel: 1 }],
  ["one channel, by voice", [mixed], { farSpans: "second" }],
  [
    "two equal channels, by times",
    [mixed, mixed],
    {
      farSpans: [
        [4, 6.5],
        [10, 11.5],
        [13, 15.5],
        [19, 22],
      ].map(([a, b]) => ({ startMs: a * 1000, endMs: b * 1000 })),
    },
  ],
])("the far side's turns are found in %s", async (_, tracks, options) => {
  expect(await startsOf(tracks, options)).toEqual([4, 10, 19]);
});

test("a read-back gets a marked yes, the errand is judged, and nothing is changed", async () => {
  const folder = shopWith();
  const file = await saved(channels, {
    "call.yaml": "task: { errand: order, item: Toaster }\ntools: { order: { result: { id: 9 } } }",
  });
  const result = await replayed(folder, file, { transcribe: true });
  expect(result).toMatchObject({ failures: [], suppliedYeses: 1, task: { errand: "order", problems: [] } });
  expect(result.replay.lines.filter(({ supplied }) => supplied).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^yes/i),
  ]);
  expect(textsOf(result.replay)).toContainEqual(expect.stringMatching(/^agent: Order 9 placed/));
  expect(textsOf(result.original)).toContainEqual(expect.stringMatching(/^agent: What would you like/));
  expect([result.original.delaysMs, result.replay.delaysMs]).toEqual([undefined, undefined]);
  expect(ranIn(folder)).not.toContain("order");
});

test("a folder gives the share of errands completed, and a bad file stops nothing else", async () => {
  const file = await saved(channels, {
    "call.json": '{\n\t"id": 1, "task": { "task_type": "order", "item": "toaster" }\n}',
    "bad.wav": "text",
  });
  const calls = join(file, "..");
  const { code, lines, stderr } = await sealine(shopWith(), ["replay", ".", calls, "--no-yes", "--json"]);
  expect(lines()).toMatchObject([
    { error: expect.stringContaining("not a WAV, FLAC or MP3 file") },
    { passed: false, suppliedYeses: 0, failures: ["order: order never ran."] },
    { totals: { calls: 1, errors: 1, errands: 1, completed: 0, completedShare: 0 } },
  ]);
  expect(stderr).toContain("100% Replaying");
  expect(code).toBe(1);
});

test("a mono recording says how it was taken, and at the original pace keeps its times", async () => {
  const track = channels[0].subarray(0, 7 * 8000);
  const { notes, recording } = await replayed(shopWith(), await saved([track]), { pace: "original" });
  expect(notes).toContainEqual(expect.stringContaining("all of it was played as the far side"));
  const onsetOf = (samples) => samples.findIndex((sample) => Math.abs(sample) > 0.05);
  expect(Math.abs(onsetOf(recording[0]) - onsetOf(track))).toBeLessThanOrEqual(160);
});

test.each([
  ["tsak: order", 'call.yaml:1: unknown key "tsak". Did you mean "task"?'],
  ["task: { item: kettle }", 'call.yaml:1: "task" must name its errand'],
  ["farSide: [[9, 4]]", "must end after it starts"],
  ["channel: 2", "has no channel 2"],
  ["expect: { tools: ordre }", 'unknown tool "ordre"'],
])("a file beside a recording that says %j is refused", async (yaml, message) => {
  const file = await saved([channels[0].subarray(3 * 8000, 7 * 8000)]);
  writeFileSync(file.replace(/wav$/, "yaml"), yaml);
  await expect(replayed(shopWith(), file)).rejects.toThrow(message);
});
