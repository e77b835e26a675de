import { concat, Resampler } from "#audio";
import type { ModelFiles } from "#inference";
import { type Carry, chunksOf, type Excerpt, excerptOf, type Plan } from "./chunks.ts";
import { frameCount, SAMPLES_PER_FRAME, type Span, sliceFrames, VOCODER_CONTEXT } from "./frames.ts";
import { ownNoise, sharedNoise } from "./noise.ts";
import { type Pronunciation, pronounce, pronounceSound } from "./phonemes.ts";
import { openPiper } from "./piper-model.ts";
import { stretched, withSpanStretched } from "./timing.ts";

/** A round sample rate needs a small resampling filter. Piper's own 22,050 Hz is a multiple of this. */
const RATE_STEP_HZ = 50;

/** A phrase sounds for up to so many frames before its first word and after its last. The silence beyond is skipped. */
const ONSET_FRAMES = 4;
const DECAY_FRAMES = 8;

/** Given a single word, some voices draw a sound out for a second or more. No sound of theirs needs over 190 ms. */
const MAX_FRAMES_PER_ID = 16;

export interface Script {
  readings: { spoken: string; stretch?: number }[];
  /** How many times longer than usual the phrase is to take. A reading's own stretch comes on top. */
  stretch: number;
  /** The readings to say. Those before and after only shape the melody. */
  said: Span;
}

/** A sound in the voice that is no word, such as a hum. */
export interface Sound {
  phonemes: string;
  /** The punctuation that sets its melody. */
  mark: string;
  lengthMs: number;
}

export interface Delivery {
  /** A script or a sound has to be longer by this factor, since the audio is played that much faster. */
  pitch: number;
  /** How much of the pause after it the voice may fill with its own last sound. */
  pauseMs: number;
  lineRateHz: number;
  isAwaited: boolean;
}

export interface Rendered {
  samples: Float32Array;
  carry: Carry;
}

export interface Begun {
  plan: Plan;
  first: Rendered;
}

export async function load(files: ModelFiles<"piper-kristin">) {
  const { config, draw, toLatent, toSamples } = await openPiper(files);
  const rateHz = config.audio.sample_rate;

  async function render(excerpt: Excerpt): Promise<Rendered> {
    const { fresh, sounding } = excerpt;
    const added = fresh.to > fresh.from ? [sliceFrames(await toLatent(excerpt.prior), fresh.from, fresh.to)] : [];
    const latent = concat([excerpt.latent, ...added]);
    const resampler = new Resampler(excerpt.playRateHz, excerpt.lineRateHz, excerpt.resampler);
    const samples = resampler.push(await toSamples(latent, sounding));
    return {
      samples: excerpt.isLast ? concat([samples, resampler.flush()]) : samples,
      carry: { latent: sliceFrames(latent, sounding.to - VOCODER_CONTEXT), resampler: resampler.state },
    };
  }

  /** Plans a phrase and renders its first chunk, if it has anything to say. */
  async function begin(
    phrase: Pronunciation,
    said: Span,
    retime: (lengths: number[]) => number[],
    { pitch, pauseMs, lineRateHz, isAwaited }: Delivery,
  ): Promise<Begun | undefined> {
    if (phrase.spans.slice(said.from, said.to).every(({ from, to }) => from === to)) return undefined;
    // The two pieces of a phrase are planned apart, and have to agree where they meet.
    const isWhole = said.to - said.from === phrase.spans.length;
    const noise = isWhole ? ownNoise(phrase.ids) : sharedNoise(phrase.ids.length);
    const capped = (length: number) => Math.min(length, MAX_FRAMES_PER_ID);
    const { prior, starts } = await draw(phrase.ids, noise, (lengths) => retime(lengths.map(capped)));
    const spans = phrase.spans.map(({ from, to }) => ({ from: starts[from] ?? 0, to: starts[to] ?? 0 }));
    const playRateHz = RATE_STEP_HZ * Math.round((rateHz * pitch) / RATE_STEP_HZ);
    const decay = Math.min(DECAY_FRAMES, Math.round((pauseMs * playRateHz) / (1000 * SAMPLES_PER_FRAME)));
    const from = Math.max(0, (spans[said.from]?.from ?? 0) - (said.from === 0 ? ONSET_FRAMES : 0));
    const to = spans[said.to]?.from ?? Math.min(frameCount(prior), (spans.at(-1)?.to ?? 0) + decay);
    const chunks = chunksOf({ from, to }, isAwaited);
    const plan = { prior, spans: spans.slice(said.from, said.to), chunks, playRateHz, lineRateHz };
    return chunks[0] && { plan, first: await render(excerptOf(plan, chunks[0])) };
  }

  function beginScript({ readings, stretch, said, ...delivery }: Script & Delivery) {
    const spoken = readings.map((reading) => reading.spoken);
    const phrase = pronounce(spoken, config.espeak.voice, config.phoneme_id_map);
    const slowed = (lengths: number[], span: Span, i: number) =>
      withSpanStretched(lengths, span, () => readings[i]?.stretch ?? 1);
    return begin(phrase, said, (lengths) => stretched(phrase.spans.reduce(slowed, lengths), stretch), delivery);
  }

  function beginSound({ phonemes, mark, lengthMs, ...delivery }: Sound & Delivery) {
    const sound = pronounceSound(phonemes, mark, config.phoneme_id_map);
    const wantedFrames = (lengthMs * rateHz) / (1000 * SAMPLES_PER_FRAME);
    const fitted = (lengths: number[], span: Span) => withSpanStretched(lengths, span, (own) => wantedFrames / own);
    return begin(sound, { from: 0, to: 1 }, (lengths) => sound.spans.reduce(fitted, lengths), delivery);
  }

  // espeak and the graphs are slow the first time.
  const greeting = { readings: [{ spoken: "Hello, there." }], stretch: 1, said: { from: 0, to: 1 } };
  await beginScript({ ...greeting, pitch: 1, pauseMs: 0, lineRateHz: rateHz, isAwaited: true });
  return { beginScript, beginSound, render };
}
