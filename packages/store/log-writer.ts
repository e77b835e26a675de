import type { CallEvent, LogSink } from "#core";
import type { CallEnd } from "./calls.ts";
import { type Tally, tallyOf } from "./figures.ts";
import type { Tables } from "./schema.ts";

/** The most of one call that goes into one transaction. */
const BATCH = { events: 500, chunks: 16 };

export type AudioChunk = Omit<Tables["audio"], "call_id">;

/** Whose call it is. A simulated call is nobody's. */
export interface CallKeeper {
  serverId?: string;
  taskId?: string;
  recorded?: boolean;
  /** When it really began, if its own clock pretends otherwise. */
  startedAt?: string;
  /** Whether the call did what it was for. By default, whether the agent ended it. */
  succeeded?(log: readonly CallEvent[]): boolean;
}

export interface Entry {
  event: CallEvent;
  json: string;
}

/** The next part of one call to be stored. */
export interface Batch {
  call: CallKeeper & { id: string };
  /** That of the first entry. */
  sequence: number;
  entries: Entry[];
  chunks: AudioChunk[];
  /** If the last entry is the call's end. `order` is its agent, and then its start. */
  ending?: { end: CallEnd; tally: Tally; order: string };
}

/** What stores all calls' batches. It counts the bytes that wait, so as to bound them. */
export interface Queue {
  waiting: { logBytes: number; audioBytes: number };
  readonly hasRoomForAudio: boolean;
  writeSoon(writer: LogWriter): void;
  writeNow(writer: LogWriter): Promise<void>;
}

/** Holds one call's log and audio until they are stored. */
export class LogWriter implements LogSink {
  /** Resolves once the log is stored to its end. */
  readonly stored: Promise<void>;

  #log: CallEvent[] = [];
  readonly #entries: Entry[] = [];
  readonly #chunks: AudioChunk[] = [];
  #ending: Batch["ending"];
  #saved = 0;
  #isFailing = false;
  #hasLostAudio = false;
  #finish = () => {};

  constructor(
    private readonly queue: Queue,
    private readonly call: Batch["call"],
    private readonly onError: (error: unknown) => void,
  ) {
    this.stored = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  /** If the call has no row after this, it has been deleted. */
  get hasBegun(): boolean {
    return this.#saved > 0;
  }

  get isEmpty(): boolean {
    return this.#entries.length + this.#chunks.length === 0;
  }

  /** It holds more than one batch. */
  get isBehind(): boolean {
    return this.#entries.length > BATCH.events || this.#chunks.length > BATCH.chunks;
  }

  get isFailing(): boolean {
    return this.#isFailing;
  }

  append(event: CallEvent): void {
    const json = JSON.stringify(event);
    this.#log.push(event);
    this.#entries.push({ event, json });
    this.queue.waiting.logBytes += json.length;
    this.queue.writeSoon(this);
    if (event.type !== "call_end") return;
    const [start] = this.#log;
    const succeeded = this.call.succeeded?.(this.#log) ?? event.outcome === "completed";
    const order = start?.type === "call_start" ? `${start.agent}\0${start.startedAt}` : "";
    this.#ending = { end: event, tally: tallyOf(this.#log, event, succeeded), order };
    this.#log = [];
  }

  /** Only between the call's first event and its last. A chunk for which there is no room plays as silence. */
  appendAudio(chunk: AudioChunk): void {
    if (this.queue.hasRoomForAudio) {
      this.#chunks.push(chunk);
      this.queue.waiting.audioBytes += chunk.mulaw.length;
      this.queue.writeSoon(this);
    } else if (!this.#hasLostAudio) {
      this.#hasLostAudio = true;
      this.onError(new Error("Too much audio waits for the database, so its recording will have a gap."));
    }
  }

  flush(): Promise<void> {
    return this.isEmpty ? Promise.resolve() : this.queue.writeNow(this);
  }

  nextBatch(): Batch {
    const chunks = this.#chunks.slice(0, BATCH.chunks);
    const entries = this.#entries.slice(0, BATCH.events);
    const hasEnd = () => entries.at(-1)?.event.type === "call_end";
    // The end waits for the audio, so that a call that has ended is whole.
    if (hasEnd() && this.#chunks.length > chunks.length) entries.pop();
    return { call: this.call, sequence: this.#saved, entries, chunks, ending: hasEnd() ? this.#ending : undefined };
  }

  wrote({ entries, chunks, ending }: Batch): void {
    const { waiting } = this.queue;
    for (const { json } of this.#entries.splice(0, entries.length)) waiting.logBytes -= json.length;
    for (const { mulaw } of this.#chunks.splice(0, chunks.length)) waiting.audioBytes -= mulaw.length;
    this.#saved += entries.length;
    this.#isFailing = false;
    if (ending) this.#finish();
  }

  /** Of a run of failures, only the first is reported. */
  failed(error: unknown): void {
    if (!this.#isFailing) this.onError(error);
    this.#isFailing = true;
  }
}
