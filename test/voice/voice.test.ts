import { afterAll, expect, test } from "vitest";
import { concat, levelDb, resample } from "#audio";
import { Inference, MODELS } from "#inference";
import { DEFAULT_VOICE, loadVoice, VOICES } from "#voice";
import { type Carry, excerptOf } from "../../packages/voice/chunks.ts";
import { sliceFrames } from "../../packages/voice/frames.ts";
import { load } from "../../packages/voice/piper-engine.ts";
import { openPiper } from "../../packages/voice/piper-model.ts";
import { say } from "./say.ts";

const SENTENCE = "I can book that for you at the end of the day, if you like.";

const inference = new Inference();
afterAll(() => inference.close());
const [voice, john] = await Promise.all([loadVoice(inference, DEFAULT_VOICE), loadVoice(inference, "john")]);

test("every voice is in the manifest, and any other name is refused with the choices", async () => {
  expect(VOICES.filter((name) => !(`piper-${name}` in MODELS))).toEqual([]);
  await expect(loadVoice(inference, "kirsten")).rejects.toThrow('no voice called "kirsten". Choose one of kristin,');
});

test("voices differ, and speak at once at a telephone level without clipping", async () => {
  const [hers, his] = [await say(voice, SENTENCE), await say(john, SENTENCE)];
  expect(hers.samples.length).not.toBe(his.samples.length);
  for (const { samples, chunks } of [hers, his]) {
    expect(chunks[0].samples.length / 8).toBeLessThan(250);
    expect(levelDb(samples.subarray(0, 160))).toBeGreaterThan(-50);
    expect(Math.abs(levelDb(samples) + 20)).toBeLessThan(4);
    expect(samples.every((sample) => Math.abs(sample) < 0.96)).toBe(true);
  }
});

test("each written word is timed in order, and is listed before it sounds", async () => {
  const text = "It costs $12.50, Dr. Lee. Is that all right?";
  const { chunks, words, samples } = await say(voice, text);
  expect(words.map((word) => word.textEnd)).toEqual(
    [...text.matchAll(/\S+/g)].map((word) => word.index + word[0].length),
  );
  const times = [...words.flatMap((word) => [word.startMs, word.endMs]), samples.length / 8];
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  for (const word of words) expect(levelDb(samples.subarray(word.startMs * 8, word.endMs * 8))).toBeGreaterThan(-35);
  expect(words[2].endMs - words[2].startMs).toBeGreaterThan(1000);
  let sentMs = 0;
  for (const chunk of chunks) {
    for (const word of chunk.words) expect(word.startMs).toBeGreaterThanOrEqual(Math.floor(sentMs));
    sentMs += chunk.samples.length / 8;
  }
});

test.each([
  ["Thanks for calling", 35],
  ["Thanks for calling,", 150],
  ["Thanks for calling.", 300],
])("%j ends in a pause of %i ms", async (text, pauseMs) => {
  const { samples, words } = await say(voice, text);
  expect(Math.abs(samples.length / 8 - words.at(-1).endMs - pauseMs)).toBeLessThan(10);
  expect(levelDb(samples.subarray(-80))).toBeLessThan(-40);
});

test("a phrase in two pieces has no pause at the cut, and about the length of the whole", async () => {
  const [lead, rest] = ["Let me", "check that for you."];
  const whole = await say(voice, `${lead} ${rest}`);
  const [first, second] = [await say(voice, lead, { runsOn: "check" }), await say(voice, rest, { lead })];
  expect([...first.written, ...second.written]).toEqual(whole.written);
  expect(Math.abs(first.samples.length / 8 - whole.words[2].startMs)).toBeLessThan(100);
  expect(first.samples.length).toBeLessThan((await say(voice, lead)).samples.length);
  expect(Math.abs((first.samples.length + second.samples.length) / whole.samples.length - 1)).toBeLessThan(0.15);
  expect(second.words[0].startMs).toBe(0);
  expect(Math.abs(first.samples.at(-1) - second.samples[0])).toBeLessThan(0.001);
});

test("a phrase that is not needed yet comes in large chunks, with the same words and length", async () => {
  const [awaited, ample] = [await say(voice, SENTENCE), await say(voice, SENTENCE, { withinMs: () => 1500 })];
  expect(ample.chunks.length).toBeLessThan(awaited.chunks.length);
  expect([ample.words, ample.samples.length]).toEqual([awaited.words, awaited.samples.length]);
});

test("chunks join without a seam: their samples are those of their latent in one piece", async () => {
  const files = await inference.files("piper-kristin");
  const [engine, piper] = [await load(files), await openPiper(files)];
  const script = { readings: [{ spoken: SENTENCE }], said: { from: 0, to: 1 }, stretch: 1 };
  const delivery = { pitch: 1, pauseMs: 300, lineRateHz: 8000, isAwaited: true };
  const { plan } = await engine.beginScript({ ...script, ...delivery });
  const [samples, latents] = [[], []];
  let carry: Carry | undefined;
  for (const chunk of plan.chunks) {
    const excerpt = excerptOf(plan, chunk, carry);
    latents.push(sliceFrames(await piper.toLatent(excerpt.prior), excerpt.fresh.from, excerpt.fresh.to));
    const rendered = await engine.render(excerpt);
    samples.push(rendered.samples);
    carry = rendered.carry;
  }
  const errorDb = (given, wanted) => levelDb(wanted.map((value, i) => value - given[i])) - levelDb(wanted);
  const latent = concat(latents);
  const whole = await piper.toSamples(latent, { from: plan.chunks[0].from, to: plan.chunks.at(-1).to });
  expect(plan.chunks.length).toBeGreaterThan(3);
  expect(errorDb(concat(samples), resample(whole, 22_050, 8000))).toBeLessThan(-70);
  expect(errorDb(latent, (await piper.toLatent(plan.prior)).subarray(0, latent.length))).toBeLessThan(-35);
});

test.each(["", " \n", "...", "**", "[WINK]", "[EMO:happy]", "你好."])("%j has nothing to say", async (text) => {
  expect((await say(voice, text)).chunks).toEqual([]);
});

test("long text starts with its first phrase, and stops when it is aborted", async () => {
  const stop = new AbortController();
  const speech = voice
    .speak("and on ".repeat(5000), { withinMs: () => 0, signal: stop.signal })
    [Symbol.asyncIterator]();
  expect((await speech.next()).value.words.length).toBeLessThan(60);
  stop.abort();
  await expect(speech.next()).rejects.toThrow("aborted");
});

test("the same text gives the same samples, even if the worker is killed in the middle", async () => {
  const undisturbed = await say(voice, SENTENCE);
  const chunks = [];
  const withinMs = () => {
    if (chunks.length === 2) for (const pid of inference.workerPids()) process.kill(pid, "SIGKILL");
    return 0;
  };
  for await (const chunk of voice.speak(SENTENCE, { withinMs, signal: new AbortController().signal }))
    chunks.push(chunk);
  expect(chunks.length).toBeGreaterThan(3);
  expect(chunks).toEqual(undisturbed.chunks);
});
