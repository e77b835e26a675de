import type { WebSocket } from "ws";
import { decodeMulaw, encodeMulaw } from "#audio";
import {
  type Ending,
  FRAME_MS,
  FRAME_SAMPLES,
  framesOf,
  isAudible,
  Playback,
  type Spoken,
  speechSpan,
} from "#simulator";
import type { Party } from "../measure.ts";
import type { Metronome } from "./metronome.ts";

interface Encoded {
  payloads: string[];
  first: number;
  last: number;
}

const encodings = new WeakMap<Float32Array, Encoded>();

/** Each recording is encoded once, however many calls say it. */
export function encoded(samples: Float32Array): Encoded {
  const known = encodings.get(samples);
  if (known) return known;
  const frames = framesOf(samples);
  const payloads = frames.map((frame) => Buffer.from(encodeMulaw(frame)).toString("base64"));
  encodings.set(samples, { payloads, ...speechSpan(frames) });
  return encoded(samples);
}

/** A caller and Twilio's end of their stream. Unlike the simulator's, it records and checks nothing, so hundreds fit on a core. */
export class LeanCaller implements Party {
  readonly audibleAtMs: number[] = [];
  ending: Ending | undefined;
  readonly #playback = new Playback((name) => this.#send("mark", `"mark":${JSON.stringify({ name })}`));
  readonly #streamSid: string;
  readonly #ambience: string[];
  readonly #leave: () => void;
  #speech: (Encoded & Spoken & { sent: number; done(spoken: Spoken): void }) | undefined;
  #sequence = 0;
  #chunks = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly ids: { accountSid: string; callSid: string },
    metronome: Metronome,
    /** Goes out, round and round, between turns. */
    ambience: Float32Array,
  ) {
    this.#streamSid = ids.callSid.replace(/^CA/, "MZ");
    this.#ambience = encoded(ambience).payloads;
    socket.on("message", (data) => this.#receive(JSON.parse(String(data))));
    for (const event of ["error", "close"]) socket.on(event, () => this.#end({ verb: "Hangup" }));
    socket.send(JSON.stringify({ event: "connected", protocol: "Call", version: "1.0.0" }));
    const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
    const start = { ...ids, streamSid: this.#streamSid, tracks: ["inbound"], customParameters: {}, mediaFormat };
    this.#send("start", `"start":${JSON.stringify(start)}`);
    this.#leave = metronome.join((nowMs) => this.#tick(nowMs));
  }

  get isPlaying(): boolean {
    return !this.#playback.isEmpty;
  }

  speak(samples: Float32Array): Promise<Spoken> {
    return new Promise((done) => {
      this.#speech = { ...encoded(samples), startMs: 0, endMs: 0, sent: 0, done };
      if (this.ending) done(this.#speech);
    });
  }

  hangUp(): void {
    this.#send("stop", `"stop":${JSON.stringify(this.ids)}`);
    this.socket.close();
    this.#end({ verb: "CallerLeft" });
  }

  #end(ending: Ending): void {
    this.ending ??= ending;
    this.#leave();
    this.#speech?.done(this.#speech);
  }

  #tick(nowMs: number): void {
    const payload = this.#nextWords(nowMs) ?? this.#ambience[this.#chunks % this.#ambience.length];
    const place = `"timestamp":"${this.#chunks * FRAME_MS}","payload":"${payload}"`;
    this.#send("media", `"media":{"track":"inbound","chunk":"${++this.#chunks}",${place}}`);
    if (this.isPlaying && isAudible(this.#playback.play(FRAME_SAMPLES))) this.audibleAtMs.push(nowMs);
  }

  #nextWords(nowMs: number): string | undefined {
    const speech = this.#speech;
    if (!speech) return undefined;
    if (speech.sent === speech.first) speech.startMs = nowMs;
    if (speech.sent === speech.last) speech.endMs = nowMs;
    if (speech.sent === speech.payloads.length - 1) {
      this.#speech = undefined;
      speech.done(speech);
    }
    return speech.payloads[speech.sent++];
  }

  #send(event: string, field: string): void {
    if (this.ending) return;
    const text = `{"event":"${event}","sequenceNumber":"${++this.#sequence}",${field},"streamSid":"${this.#streamSid}"}`;
    // ws sends a buffer in one write, and a string in two.
    this.socket.send(Buffer.from(text), { binary: false });
  }

  #receive(frame: { event: string; media?: { payload: string }; mark?: { name: string } }): void {
    if (frame.media) this.#playback.add(decodeMulaw(Buffer.from(frame.media.payload, "base64")));
    else if (frame.mark) this.#playback.add(frame.mark.name);
    else if (frame.event === "clear") this.#playback.clear();
  }
}
