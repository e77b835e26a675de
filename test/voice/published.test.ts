import FFT from "fft.js";
import { expect, test } from "vitest";
import { decodeMulaw, encodeMulaw, resample } from "#audio";
import { ELEMENT, encodeOnnx, Inference, longs, openSession, readOnnx } from "#inference";
import { CHANNELS, frameCount } from "../../packages/voice/frames.ts";
import { ownNoise, seededNoise } from "../../packages/voice/noise.ts";
import { pronounce } from "../../packages/voice/phonemes.ts";
import { openPiper } from "../../packages/voice/piper-model.ts";

const WORDS = "Thanks, I can book that for Friday.".split(" ");

/** The graph as it was published, but for taking its noise as inputs and showing what passes between its stages. */
async function openPublished(path: string) {
  const model = await readOnnx(path);
  const float = (name: string) => ({ name, type: { tensor: { element: ELEMENT.float32 } } });
  model.graph.nodes = model.graph.nodes.filter(({ op }) => op !== "RandomNormalLike");
  model.graph.inputs.push(...["/dp/RandomNormalLike_output_0", "/RandomNormalLike_output_0"].map(float));
  model.graph.outputs.push(...["/Add_output_0", "/Mul_7_output_0"].map(float));
  return openSession(await encodeOnnx(model), 1);
}

const byFrame = ({ data }) => data.map((_, i) => data[(i % CHANNELS) * frameCount(data) + Math.floor(i / CHANNELS)]);

function signalToErrorDb(given: Float32Array, wanted: Float32Array): number {
  expect(given.length).toBe(wanted.length);
  const energy = (values: Float32Array) => values.reduce((sum, value) => sum + value ** 2, 0);
  return 10 * Math.log10(energy(wanted) / energy(given.map((value, i) => value - wanted[i])));
}

/** The strength of each frequency in each 32 ms. Unlike the samples, it does not change when the phase drifts. */
function spectrogram(samples: Float32Array): Float32Array {
  const fft = new FFT(256);
  const bins = fft.createComplexArray();
  const strengths = [];
  for (let at = 0; at + 256 <= samples.length; at += 64) {
    fft.realTransform(
      bins,
      samples.subarray(at, at + 256).map((value, i) => value * Math.sin((Math.PI * i) / 256) ** 2),
    );
    for (let bin = 0; bin < 128; bin++) strengths.push(Math.hypot(bins[2 * bin], bins[2 * bin + 1]));
  }
  return Float32Array.from(strengths);
}

// VOICES=kristin,john,ljspeech,norman,bryce tries them all.
test.each((process.env.VOICES ?? "kristin").split(","))("%s says what its published graph says", async (name) => {
  const files = await new Inference().files(`piper-${name}`);
  const [piper, published] = [await openPiper(files), await openPublished(files.graph.path)];
  const { espeak, phoneme_id_map, inference: scales, audio } = piper.config;
  const { ids } = pronounce(WORDS, espeak.voice, phoneme_id_map);
  const { prior } = await piper.draw(ids, ownNoise(ids), (lengths) => lengths);
  const count = frameCount(prior);
  const publishedWith = (noise: Float32Array) =>
    published.run({
      input: longs(ids, [1, ids.length]),
      input_lengths: longs([ids.length], [1]),
      scales: { data: Float32Array.of(scales.noise_scale, scales.length_scale, scales.noise_w), dims: [3] },
      "/dp/RandomNormalLike_output_0": {
        data: seededNoise(`lengths ${ids}`, 2 * ids.length),
        dims: [1, 2, ids.length],
      },
      "/RandomNormalLike_output_0": { data: noise, dims: [1, CHANNELS, count] },
    });
  const same = await publishedWith(seededNoise(`frames ${ids}`, prior.length));
  const another = await publishedWith(seededNoise("another take", prior.length));
  const latent = byFrame(same["/Mul_7_output_0"]);
  const onLine = (samples: Float32Array) => resample(samples, audio.sample_rate, 8000);
  const say = async (frames: Float32Array) => onLine(await piper.toSamples(frames, { from: 0, to: count }));
  const wanted = onLine(same.output.data);
  const ownLatent = await piper.toLatent(prior);
  const whole = await say(ownLatent);

  const db = {
    text: signalToErrorDb(prior, byFrame(same["/Add_output_0"])),
    flow: signalToErrorDb(ownLatent, latent),
    flowOfAnotherTake: signalToErrorDb(byFrame(another["/Mul_7_output_0"]), latent),
    vocoder: signalToErrorDb(await say(latent), wanted),
    whole: signalToErrorDb(whole, wanted),
    spectrum: signalToErrorDb(spectrogram(whole), spectrogram(wanted)),
    spectrumOfAnotherTake: signalToErrorDb(spectrogram(onLine(another.output.data)), spectrogram(wanted)),
    mulaw: signalToErrorDb(decodeMulaw(encodeMulaw(wanted)), wanted),
  };
  if (process.env.VOICES) console.log(name, db);
  expect(db.text).toBeGreaterThan(80);
  expect(db.flow).toBeGreaterThan(db.flowOfAnotherTake + 30);
  expect(db.spectrum).toBeGreaterThan(db.spectrumOfAnotherTake + 10);
  expect(db.vocoder).toBeGreaterThan(db.mulaw + 30);
});
