import type { ResamplerState } from "#audio";
import { FLOW_CONTEXT, type Frames, frameCount, type Span, sliceFrames, VOCODER_CONTEXT } from "./frames.ts";

/** 230 ms, 560 ms and 1.4 s: a small chunk comes sooner, and a large one wastes less on context. */
const CHUNK_FRAMES = [20, 48, 120] as const;
/** A chunk grows by up to this share, rather than leave a remainder that is not worth a job. */
const STRETCH = 0.4;

/** A phrase with its timing and all of its randomness decided. */
export interface Plan {
  prior: Frames;
  /** For each reading, the frames in which it sounds. */
  spans: Span[];
  /** The frames to turn into sound, one chunk after another. */
  chunks: Span[];
  /** Pitch is raised by playing the audio faster. */
  playRateHz: number;
  lineRateHz: number;
}

/** What one chunk leaves for the next, which any worker may render. With it they join without a seam. */
export interface Carry {
  /** The frames within the vocoder's reach of the join. */
  latent: Frames;
  resampler?: ResamplerState;
}

/** All that it takes to render one chunk. */
export interface Excerpt extends Pick<Plan, "playRateHz" | "lineRateHz">, Carry {
  prior: Frames;
  /** The frames of the prior that extend the latent. The rest are context. */
  fresh: Span;
  /** The frames of the extended latent that are to sound. */
  sounding: Span;
  isLast: boolean;
}

/** `isAwaited` says that too little is playing to cover the time that a large chunk takes. */
export function chunksOf({ from, to }: Span, isAwaited: boolean): Span[] {
  const chunks: Span[] = [];
  for (let start = from, step = isAwaited ? 0 : 2; start < to; step++) {
    const size = CHUNK_FRAMES[step] ?? CHUNK_FRAMES[2];
    const end = to - start <= size * (1 + STRETCH) ? to : start + size;
    chunks.push({ from: start, to: end });
    start = end;
  }
  return chunks;
}

export function excerptOf(plan: Plan, { from, to }: Span, carry: Carry = { latent: new Float32Array() }): Excerpt {
  const first = Math.max(0, from - VOCODER_CONTEXT);
  const known = first + frameCount(carry.latent);
  const needed = Math.min(frameCount(plan.prior), to + VOCODER_CONTEXT);
  const origin = Math.max(0, known - FLOW_CONTEXT);
  return {
    ...carry,
    prior: sliceFrames(plan.prior, origin, needed + FLOW_CONTEXT),
    fresh: { from: known - origin, to: needed - origin },
    sounding: { from: from - first, to: to - first },
    isLast: to === plan.chunks.at(-1)?.to,
    playRateHz: plan.playRateHz,
    lineRateHz: plan.lineRateHz,
  };
}
