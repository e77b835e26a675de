// Runs on the browser's audio thread, where it is what a carrier is to a phone call: it plays audio and marks in order.
import { decodeMulaw, encodeMulaw } from "../../../packages/audio/g711.ts";
import { Resampler } from "../../../packages/audio/resampler.ts";
import { concat } from "../../../packages/audio/samples.ts";
import { Playback } from "../../../packages/telephony/playback.ts";

declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

/** Audio as mu-law, the name of a mark, or null to clear. */
export type ToHandset = Uint8Array | string | null;
/** A frame from the microphone with each side's loudest sample, or the name of a mark that has played. */
export type FromHandset = { frame: Uint8Array; levels: { caller: number; agent: number } } | string;

const LINE_HZ = 8000;
const FRAME_SAMPLES = 160;

const peakOf = (samples: Float32Array) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

class Handset extends AudioWorkletProcessor {
  readonly #playback = new Playback((name) => this.#post(name));
  readonly #down = new Resampler(sampleRate, LINE_HZ);
  readonly #up = new Resampler(LINE_HZ, sampleRate);
  #heard: Float32Array = new Float32Array();
  #toPlay: Float32Array = new Float32Array();
  #agentLevel = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<ToHandset>) => {
      if (data === null) this.#playback.clear();
      else this.#playback.add(typeof data === "string" ? data : decodeMulaw(data));
    };
  }

  #post(message: FromHandset): void {
    this.port.postMessage(message);
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const speaker = outputs[0]?.[0] ?? new Float32Array();
    const needed = Math.ceil((speaker.length * LINE_HZ) / sampleRate);
    while (this.#toPlay.length < speaker.length)
      this.#toPlay = concat([this.#toPlay, this.#up.push(this.#playback.play(needed))]);
    speaker.set(this.#toPlay.subarray(0, speaker.length));
    this.#toPlay = this.#toPlay.subarray(speaker.length);
    this.#agentLevel = Math.max(this.#agentLevel, peakOf(speaker));

    // A line carries silence too, so a microphone that gives nothing counts as that.
    this.#heard = concat([this.#heard, this.#down.push(inputs[0]?.[0] ?? new Float32Array(speaker.length))]);
    if (this.#heard.length >= FRAME_SAMPLES) {
      const frame = this.#heard.subarray(0, FRAME_SAMPLES);
      this.#post({ frame: encodeMulaw(frame), levels: { caller: peakOf(frame), agent: this.#agentLevel } });
      this.#heard = this.#heard.subarray(FRAME_SAMPLES);
      this.#agentLevel = 0;
    }
    return true;
  }
}

registerProcessor("handset", Handset);
