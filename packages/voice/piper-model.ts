import { readFile } from "node:fs/promises";
import { fastestExactBytes, longs, type ModelFiles, openDerived } from "#inference";
import { CHANNELS, type Frames, frameCount, type Span } from "./frames.ts";
import { buildFlow } from "./graphs/flow.ts";
import { buildText } from "./graphs/text.ts";
import { buildVocoder, cutsFor } from "./graphs/vocoder.ts";
import type { Noise } from "./noise.ts";

/** Jobs are so short that a second thread would cost more processor time than the little delay that it saves. */
const THREADS = 1;

/** A voice's `.onnx.json`. Its hash is pinned, so it needs no checking. */
interface VoiceConfig {
  audio: { sample_rate: number };
  espeak: { voice: string };
  inference: { noise_scale: number; length_scale: number; noise_w: number };
  phoneme_id_map: Record<string, number[]>;
}

/** The three stages of a Piper voice. */
export async function openPiper(files: ModelFiles<"piper-kristin">) {
  const config: VoiceConfig = JSON.parse(await readFile(files.config.path, "utf8"));
  const bytes = await fastestExactBytes();
  const open = <Output extends string>(stage: string, build: typeof buildFlow, name = stage) => {
    const recipe = import.meta.resolve(`#built/voice/graphs/${stage}`);
    return openDerived<Output>({ name, source: files.graph, recipe, build: (path) => build(path, bytes) }, THREADS);
  };
  const text = await open<"means" | "deviations" | "lengths">("text", buildText);
  const flow = await open<"latent">("flow", buildFlow, `flow-${bytes}`);
  const vocoder = await open<"samples">("vocoder", buildVocoder);
  const tensor = (frames: Frames) => ({ data: frames, dims: [frameCount(frames), CHANNELS] });

  /** Draws the frames of a phrase, and says where each id starts. `retime` gets the voice's own length for each. */
  async function draw(ids: number[], noise: Noise, retime: (lengths: number[]) => number[]) {
    const { noise_scale: noiseScale, length_scale: lengthScale, noise_w: lengthNoiseScale } = config.inference;
    const lengthNoise = noise.lengths.map((value) => value * lengthNoiseScale);
    const { means, deviations, lengths } = await text.run({
      ids: longs(ids, [ids.length]),
      lengthNoise: { data: lengthNoise, dims: [2, ids.length] },
    });

    // Rounding the running total keeps a stretch exact. The model's own length scale rounds up every id.
    const natural = Array.from(lengths.data, (length) => Math.ceil(length * lengthScale));
    const totals = [0];
    for (const length of retime(natural)) totals.push((totals.at(-1) ?? 0) + length);
    const starts = totals.map(Math.round);
    const count = starts.at(-1) ?? 0;
    const prior = noise.frames(starts);
    for (let frame = 0, id = 0; frame < count; frame++) {
      while (frame >= (starts[id + 1] ?? count)) id++;
      for (let channel = 0; channel < CHANNELS; channel++) {
        const spread = noiseScale * (deviations.data[id * CHANNELS + channel] ?? 0);
        const mean = means.data[id * CHANNELS + channel] ?? 0;
        prior[frame * CHANNELS + channel] = mean + spread * (prior[frame * CHANNELS + channel] ?? 0);
      }
    }
    return { prior, starts };
  }

  async function toLatent(prior: Frames): Promise<Frames> {
    return (await flow.run({ prior: tensor(prior) })).latent.data;
  }

  /** The samples of a span, at the voice's own rate. The other frames are context. */
  async function toSamples(latent: Frames, span: Span): Promise<Float32Array> {
    const cuts = cutsFor(span, frameCount(latent));
    return (await vocoder.run({ latent: tensor(latent), cuts: longs(cuts, [cuts.length]) })).samples.data;
  }

  return { config, draw, toLatent, toSamples };
}
