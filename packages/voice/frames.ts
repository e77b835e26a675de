/** Piper's latent speech: `CHANNELS` values for each frame, one frame after another. */
export type Frames = Float32Array;

export interface Span {
  from: number;
  to: number;
}

export const CHANNELS = 192;
export const SAMPLES_PER_FRAME = 256;

/** A frame's samples depend on this many more frames of the latent on each side. */
export const VOCODER_CONTEXT = 11;
/** The flow reaches 32 frames, but what lies beyond these changes a frame less than its 8-bit products do. */
export const FLOW_CONTEXT = 12;

export function frameCount(frames: Frames): number {
  return frames.length / CHANNELS;
}

/** The part of the span that there is. */
export function sliceFrames(frames: Frames, from: number, to = Infinity): Frames {
  return frames.subarray(CHANNELS * Math.max(0, from), CHANNELS * to);
}
