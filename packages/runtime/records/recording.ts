import { setImmediate as breathe } from "node:timers/promises";
import { sql } from "kysely";
import { decodeMulaw, WAV_HEADER_BYTES, wavData, wavHeader } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS } from "#core";
import type { Store } from "#store";
import { CHUNK_SAMPLES, MULAW_SILENCE, PEAK_MS } from "./tape.ts";
import type { PeaksView } from "./views.ts";

const CHUNKS_PER_QUERY = { mulaw: 8, peaks: 512 };
/** Of each channel. */
const BYTES_PER_CHUNK = { mulaw: CHUNK_SAMPLES, peaks: CHUNK_SAMPLES / SAMPLES_PER_MS / PEAK_MS };
const SILENCE = { mulaw: MULAW_SILENCE, peaks: 0 };
const FRAME_BYTES = 4;

/** A stored call's audio, as far as it went when it was opened. Time 0 is that of the call's log. */
export class Recording {
  private constructor(
    private readonly store: Store,
    private readonly callId: string,
    /** In samples. */
    private readonly length: number,
  ) {}

  static async open(store: Store, callId: string): Promise<Recording | undefined> {
    if (!(await store.call(callId))?.recorded) return undefined;
    const last = await store.db
      .selectFrom("audio")
      .select(["chunk", sql<number>`length(mulaw)`.as("bytes")])
      .where("call_id", "=", callId)
      .orderBy("chunk", "desc")
      .limit(1)
      .executeTakeFirst();
    return new Recording(store, callId, last ? last.chunk * CHUNK_SAMPLES + last.bytes / 2 : 0);
  }

  get wavBytes(): number {
    return WAV_HEADER_BYTES + this.length * FRAME_BYTES;
  }

  /** The far end's channel and the agent's. */
  async channels(): Promise<Float32Array[]> {
    return (await this.#whole("mulaw", this.length)).map(decodeMulaw);
  }

  async peaks(): Promise<PeaksView> {
    const [far, agent] = await this.#whole("peaks", Math.ceil(this.length / SAMPLES_PER_MS / PEAK_MS));
    return { stepMs: PEAK_MS, far: far.toString("base64"), agent: agent.toString("base64") };
  }

  /** Part of it as a 16-bit WAV file, which every browser plays. `end` is the first byte that is left out. */
  async *wav(start = 0, end = this.wavBytes): AsyncIterable<Buffer> {
    if (start < WAV_HEADER_BYTES) yield wavHeader(2, LINE_RATE_HZ, this.length).subarray(start, end);
    const first = Math.max(0, Math.floor((start - WAV_HEADER_BYTES) / FRAME_BYTES / CHUNK_SAMPLES));
    let at = WAV_HEADER_BYTES + first * CHUNK_SAMPLES * FRAME_BYTES;
    for await (const channels of this.#pieces("mulaw", first, Math.ceil((end - WAV_HEADER_BYTES) / FRAME_BYTES))) {
      const pcm = wavData(channels.map(decodeMulaw));
      yield pcm.subarray(Math.max(0, start - at), end - at);
      at += pcm.length;
    }
  }

  async #whole(column: "mulaw" | "peaks", length: number): Promise<[Buffer, Buffer]> {
    const pieces: [Buffer, Buffer][] = [];
    for await (const piece of this.#pieces(column, 0, length)) pieces.push(piece);
    return [Buffer.concat(pieces.map(([far]) => far)), Buffer.concat(pieces.map(([, agent]) => agent))];
  }

  /** Both channels, from the start of a chunk up to a byte of each. A chunk that was lost is silence. */
  async *#pieces(column: "mulaw" | "peaks", firstChunk: number, end: number): AsyncIterable<[Buffer, Buffer]> {
    const size = BYTES_PER_CHUNK[column];
    const chunks = this.store.db.selectFrom("audio").select(["chunk", column]).where("call_id", "=", this.callId);
    for (let from = firstChunk; from * size < end; from += CHUNKS_PER_QUERY[column]) {
      const length = Math.min(CHUNKS_PER_QUERY[column] * size, end - from * size);
      const [far, agent] = [Buffer.alloc(length, SILENCE[column]), Buffer.alloc(length, SILENCE[column])];
      const wanted = chunks.where("chunk", ">=", from).where("chunk", "<", from + Math.ceil(length / size));
      for (const row of await wanted.execute()) {
        const both = Buffer.from(row[column]);
        both.copy(far, (row.chunk - from) * size, 0, both.length / 2);
        both.copy(agent, (row.chunk - from) * size, both.length / 2);
      }
      yield [far, agent];
      await breathe();
    }
  }
}

/** The far end's channel and the agent's, at the line's rate, if the call was recorded. */
export async function readRecording(store: Store, callId: string): Promise<Float32Array[] | undefined> {
  return (await Recording.open(store, callId))?.channels();
}
