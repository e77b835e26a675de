import { EventEmitter } from "node:events";
import { concat } from "#audio";
import type { Cancel, Clock } from "#core";
import type { Afterwards } from "./carrier/twiml.ts";
import { FRAME_MS, FRAME_SAMPLES, framesOf, isAudible, speechSpan } from "./levels.ts";

const SILENCE = new Float32Array(FRAME_SAMPLES);

export type Ending = Afterwards | { verb: "CallerLeft" };

/** When a line's first and last frames of speech went out, by the clock. */
export interface Spoken {
  startMs: number;
  endMs: number;
}

/** What the carrier has joined a party to: a stream, a prompt or another party. */
export interface Link {
  /** Takes 20 ms of what the party says, which the network may hold up, and gives what they hear. */
  exchange?(said: Float32Array, lateMs?: number): Float32Array;
  key?(key: string): void;
  readonly isPlaying?: boolean;
  inject?(frame: string | Uint8Array): void;
  drop?(): void;
}

/** What a bad line does to the party's speech. */
export interface Conditions {
  /** A frame as it arrives. `heard` is the frame that the party last heard. */
  carry(said: Float32Array, heard: Float32Array): Float32Array;
  /** How long the next frame is held up. */
  lateMs(): number;
}

interface Heard {
  /** Each 20 ms, silence too. */
  audio: [frame: Float32Array];
  /** Sent by the carrier. Tones in a stream's audio are only audio. */
  key: [key: string];
  /** The carrier's own speech, which is not synthesised. */
  say: [text: string];
}

/** The party at the other end of one call, 20 ms at a time. What they say while linked to nothing is lost. */
export class FarEnd extends EventEmitter<Heard> {
  ending: Ending | undefined;
  /** When each audible frame began to play. */
  readonly audibleAtMs: number[] = [];
  readonly keys: string[] = [];
  readonly told: string[] = [];
  /** What Twilio would have refused. */
  readonly violations: string[] = [];
  /** Set by the carrier. */
  link: Link | undefined;
  conditions: Conditions | undefined;
  /** Frames that go out, round and round, while the party says nothing. */
  ambience: readonly Float32Array[] = [];
  /** When the first frame went out. */
  readonly startMs: number;

  readonly #tracks: [Float32Array[], Float32Array[]] = [[], []];
  #toSay: { frame: Float32Array; sent(atMs: number): void }[] = [];
  #cancelTick: Cancel;

  constructor(
    private readonly clock: Clock,
    /** Resolves once the carrier has closed the call's streams. */
    readonly ended: Promise<Ending>,
    private readonly onHangUp: (ending: Ending) => void,
  ) {
    super();
    this.on("key", (key) => this.keys.push(key)).on("say", (text) => this.told.push(text));
    this.startMs = clock.nowMs();
    this.#cancelTick = clock.after(0, () => this.#tick());
  }

  get isPlaying(): boolean {
    return this.link?.isPlaying ?? false;
  }

  get isSpeaking(): boolean {
    return this.#toSay.length > 0;
  }

  /** When something that is spoken now will begin. */
  get nextFreeMs(): number {
    return this.startMs + (this.#tracks[0].length + this.#toSay.length) * FRAME_MS;
  }

  /** What the party said, and what they heard. */
  get recording(): Float32Array[] {
    return this.#tracks.map(concat);
  }

  /** Resolves once the audio has gone out or been hushed, or the call has ended. */
  async speak(samples: Float32Array): Promise<Spoken> {
    const nowMs = this.clock.nowMs();
    const frames = this.ending ? [] : framesOf(samples);
    const sentAtMs = await Promise.all(
      frames.map((frame) => new Promise<number>((sent) => this.#toSay.push({ frame, sent }))),
    );
    const { first, last } = speechSpan(frames);
    return { startMs: sentAtMs[first] ?? nowMs, endMs: sentAtMs[last] ?? nowMs };
  }

  /** Drops what is still to be said, as a menu does when a key is pressed. */
  hush(): void {
    for (const { sent } of this.#toSay.splice(0)) sent(this.clock.nowMs());
  }

  press(key: string): void {
    this.link?.key?.(key);
  }

  /** Sends a frame as it is, to try the server with one that Twilio would not send. */
  inject(frame: string | Uint8Array): void {
    this.link?.inject?.(frame);
  }

  hangUp(ending: Ending = { verb: "CallerLeft" }): void {
    if (this.ending) return;
    this.ending = ending;
    this.#cancelTick();
    this.hush();
    this.onHangUp(ending);
  }

  /** The connection is lost with no warning. */
  drop(): void {
    this.link?.drop?.();
    this.hangUp();
  }

  #tick(): void {
    const nowMs = this.clock.nowMs();
    const [saidTrack, heardTrack] = this.#tracks;
    const next = this.#toSay.shift();
    const spoken = next?.frame ?? this.ambience[saidTrack.length % this.ambience.length] ?? SILENCE;
    const said = this.conditions?.carry(spoken, heardTrack.at(-1) ?? SILENCE) ?? spoken;
    const heard = this.link?.exchange?.(said, this.conditions?.lateMs()) ?? SILENCE;
    saidTrack.push(said);
    heardTrack.push(heard);
    next?.sent(nowMs);
    if (isAudible(heard)) this.audibleAtMs.push(nowMs);
    this.#cancelTick = this.clock.after(this.startMs + saidTrack.length * FRAME_MS - nowMs, () => this.#tick());
    this.emit("audio", heard);
  }
}
