import { decodeMulaw, encodeMulaw } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS } from "#core";
import type { AudioChunk } from "#store";

/** Of each channel. Only a call's last chunk is shorter. */
export const CHUNK_SAMPLES = 2 * LINE_RATE_HZ;
export const PEAK_MS = 10;
export const MULAW_SILENCE = 0xff;

export const FAR = 0;
export const AGENT = 1;
export type Channel = typeof FAR | typeof AGENT;

/** A stretch that is stored as silence. Its end is infinite until it is known. */
export interface Mute {
  channels: readonly Channel[];
  fromMs: number;
  toMs: number;
}

export const samplesIn = (ms: number) => Math.round(ms * SAMPLES_PER_MS);

const PEAK_SAMPLES = PEAK_MS * SAMPLES_PER_MS;
/** By mu-law byte. The root keeps a quiet speaker visible. */
const PEAKS = Uint8Array.from(decodeMulaw(Uint8Array.from({ length: 256 }, (_, byte) => byte)), (sample) =>
  Math.round(255 * Math.sqrt(Math.abs(sample))),
);

function peaksOf(mulaw: Uint8Array): Uint8Array {
  const peaks = new Uint8Array(Math.ceil(mulaw.length / PEAK_SAMPLES));
  for (let step = 0; step < peaks.length; step++) {
    // Without its sign, a mu-law byte falls as the sample grows.
    let loudest = 0x7f;
    const end = Math.min(mulaw.length, (step + 1) * PEAK_SAMPLES);
    for (let i = step * PEAK_SAMPLES; i < end; i++) loudest = Math.min(loudest, (mulaw[i] ?? 0) & 0x7f);
    peaks[step] = PEAKS[loudest] ?? 0;
  }
  return peaks;
}

const silence = () => new Uint8Array(CHUNK_SAMPLES).fill(MULAW_SILENCE);

/** The part of a recording that is not stored yet. Positions are samples from the start of the call. */
export class Tape {
  readonly #chunks = new Map<number, [Uint8Array, Uint8Array]>();
  #next = 0;

  /** All before this has been cut off. */
  get start(): number {
    return this.#next * CHUNK_SAMPLES;
  }

  write(channel: Channel, position: number, samples: Float32Array): void {
    const mulaw = encodeMulaw(samples);
    for (let at = Math.max(position, this.start); at < position + mulaw.length; ) {
      const offset = at % CHUNK_SAMPLES;
      const part = mulaw.subarray(at - position, at - position + CHUNK_SAMPLES - offset);
      this.#chunk(Math.floor(at / CHUNK_SAMPLES))[channel].set(part, offset);
      at += part.length;
    }
  }

  /** Takes off the whole chunks before `position`, and at the call's end the rest too. */
  *cut(position: number, mutes: readonly Mute[], isEnd: boolean): Iterable<AudioChunk> {
    while (position - this.start >= (isEnd ? 1 : CHUNK_SAMPLES)) {
      const { start } = this;
      const channels = this.#chunk(this.#next).map((mulaw) => mulaw.subarray(0, position - start));
      const offsetOf = (ms: number) => Math.max(0, samplesIn(ms) - start);
      for (const { channels: muted, fromMs, toMs } of mutes)
        for (const channel of muted) channels[channel]?.fill(MULAW_SILENCE, offsetOf(fromMs), offsetOf(toMs));
      this.#chunks.delete(this.#next);
      yield { chunk: this.#next++, peaks: Buffer.concat(channels.map(peaksOf)), mulaw: Buffer.concat(channels) };
    }
  }

  #chunk(index: number): [Uint8Array, Uint8Array] {
    const chunk = this.#chunks.get(index) ?? [silence(), silence()];
    this.#chunks.set(index, chunk);
    return chunk;
  }
}
