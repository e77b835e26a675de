import type { WebSocket } from "ws";
import { z } from "zod";
import { decodeMulaw, encodeMulaw } from "#audio";
import { type Clock, causeOf, VirtualClock } from "#core";
import { Playback } from "#telephony";
import type { Link } from "../far-end.ts";
import { FRAME_MS, FRAME_SAMPLES } from "../levels.ts";

/** Twilio refuses a frame with a missing or extra field (error 31951). */
const outboundFrame = z.discriminatedUnion("event", [
  z.strictObject({ event: z.literal("media"), streamSid: z.string(), media: z.strictObject({ payload: z.base64() }) }),
  z.strictObject({ event: z.literal("mark"), streamSid: z.string(), mark: z.strictObject({ name: z.string() }) }),
  z.strictObject({ event: z.literal("clear"), streamSid: z.string() }),
]);

export interface StreamSetup {
  clock: Clock;
  accountSid: string;
  callSid: string;
  streamSid: string;
  /** How long the server's frames take to reach the play-out buffer. */
  latencyMs: number;
  onViolation(message: string): void;
}

/** Twilio's end of one media stream. */
export class MediaStream implements Link {
  readonly closed: Promise<void>;
  readonly #playback = new Playback((name) => this.#send("mark", { mark: { name } }));
  #sequence = 0;
  #chunks = 0;
  #lateMs = 0;
  #dueMs = 0;
  /** Frames that the network holds up. As on any socket, none overtakes another. */
  readonly #held: string[] = [];

  constructor(
    private readonly socket: WebSocket,
    private readonly setup: StreamSetup,
  ) {
    const { clock, accountSid, callSid, streamSid, latencyMs } = setup;
    const release = clock instanceof VirtualClock ? clock.waitFor(() => this.roundTrip()) : undefined;
    this.closed = new Promise((resolve) => {
      socket.on("close", () => {
        release?.();
        resolve();
      });
    });
    socket.on("error", (error) => setup.onViolation(error.message));
    socket.on("message", (data, isBinary) => {
      const receive = () => this.#receive(data.toString(), isBinary);
      if (latencyMs > 0) clock.after(latencyMs, receive);
      else receive();
    });

    socket.send(JSON.stringify({ event: "connected", protocol: "Call", version: "1.0.0" }));
    const mediaFormat = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };
    this.#send("start", {
      start: { accountSid, callSid, streamSid, tracks: ["inbound"], customParameters: {}, mediaFormat },
    });
  }

  get isPlaying(): boolean {
    return !this.#playback.isEmpty;
  }

  exchange(said: Float32Array, lateMs = 0): Float32Array {
    this.#lateMs = lateMs;
    const timestamp = String(this.#chunks * FRAME_MS);
    const payload = Buffer.from(encodeMulaw(said)).toString("base64");
    this.#send("media", { media: { track: "inbound", chunk: String(++this.#chunks), timestamp, payload } });
    return this.#playback.play(FRAME_SAMPLES);
  }

  key(digit: string): void {
    this.#send("dtmf", { dtmf: { track: "inbound_track", digit } });
  }

  inject(frame: string | Uint8Array): void {
    this.socket.send(frame);
  }

  drop(): void {
    this.socket.terminate();
  }

  stop(): Promise<void> {
    this.#send("stop", { stop: { accountSid: this.setup.accountSid, callSid: this.setup.callSid } });
    this.#release(this.#held.at(-1));
    this.socket.close();
    return this.closed;
  }

  /** A pong shows that the server has read all that we sent, and that we have read all that it had sent by then. */
  roundTrip(): Promise<void> {
    const { socket } = this;
    if (socket.readyState !== socket.OPEN) return this.closed;
    return new Promise((resolve) => {
      const finish = () => {
        socket.off("pong", finish).off("close", finish);
        resolve();
      };
      socket.on("pong", finish).on("close", finish).ping();
    });
  }

  #send(event: string, fields: object): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    const { streamSid } = this.setup;
    const frame = JSON.stringify({ event, sequenceNumber: String(++this.#sequence), ...fields, streamSid });
    const { clock } = this.setup;
    const nowMs = clock.nowMs();
    this.#dueMs = Math.max(this.#dueMs, nowMs + this.#lateMs);
    this.#held.push(frame);
    if (this.#dueMs > nowMs) clock.after(this.#dueMs - nowMs, () => this.#release(frame));
    else this.#release(frame);
  }

  /** Sends the frames that are held, up to and including this one. */
  #release(last: string | undefined): void {
    for (const frame of this.#held.splice(0, this.#held.indexOf(last ?? "") + 1))
      if (this.socket.readyState === this.socket.OPEN) this.socket.send(frame);
  }

  #receive(text: string, isBinary: boolean): void {
    try {
      if (isBinary) throw new Error("it is binary");
      const frame = outboundFrame.parse(JSON.parse(text));
      if (frame.streamSid !== this.setup.streamSid) throw new Error("its streamSid is wrong");
      if (frame.event === "clear") this.#playback.clear();
      else if (frame.event === "mark") this.#playback.add(frame.mark.name);
      else this.#playback.add(decodeMulaw(Buffer.from(frame.media.payload, "base64")));
    } catch (error) {
      this.setup.onViolation(`Twilio would refuse ${text.slice(0, 80)}: ${causeOf(error)}`);
    }
  }
}
