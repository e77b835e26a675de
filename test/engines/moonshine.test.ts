import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { afterAll, expect, test } from "vitest";
import { concat, readAudio, resample } from "#audio";
import { encodeOnnx, Inference, longs, openSession } from "#inference";
import { buildEncoder } from "../../packages/perception/recognition/moonshine-encoder.ts";
import { inBlocks } from "../../packages/perception/recognition/moonshine-front.ts";
import { loadTokens, readVocabulary } from "../../packages/perception/recognition/moonshine-text.ts";

const inference = new Inference();
afterAll(() => inference.close());
const files = await inference.files("moonshine-base");

test("the encoder gives the published graph's frames, in the bytes that any processor computes exactly", async () => {
  const [samples] = await readAudio("models/primer-general.wav", 8000);
  const data = concat([resample(samples, 8000, 16_000), new Float32Array(4000)]);
  const published = await openSession(files.encoder.path, 1);
  const wanted = (await published.run({ input_values: { data, dims: [1, data.length] } })).last_hidden_state;

  const ours = await openSession(await encodeOnnx(await buildEncoder(files.encoder.path, "unsigned")), 1);
  const { frames } = await ours.run({ samples: inBlocks(samples), skip: longs([0], [1]) });
  expect(frames.dims).toEqual(wanted.dims);
  const error = wanted.data.map((value, i) => value - frames.data[i]);
  expect(Math.hypot(...error) / Math.hypot(...wanted.data)).toBeLessThan(0.06);
});

test("English is cut into the published tokenizer's tokens, and other letters are spelled or left out", async () => {
  const { path } = files.tokenizer;
  const [tokens, vocabulary] = await Promise.all([loadTokens(path), readVocabulary(path)]);
  const published = new Tokenizer(JSON.parse(await readFile(path, "utf8")), {});
  const text = `Okay, José Kowalczyk-O'Neil doesn't owe $1,204.50 (or €3) for "lisinopril" at 2:30 p.m., does he?`;
  const rows = tokens.encode(text).map((token) => vocabulary[token].row);
  expect(rows).toEqual(published.encode(text, { add_special_tokens: false }).ids);
  expect(tokens.decode(tokens.encode(text))).toBe(text);
  expect(tokens.decode(tokens.encode("A résumé from Łódź, 你好"))).toBe("A résumé from Łódź,");
});
