import { sql } from "kysely";
import type { CallEvent, CallInfo, LogSink } from "#core";
import { endCall, rowOf } from "./calls.ts";
import type { Db } from "./database.ts";
import type { Tables } from "./schema.ts";
import { saidIn } from "./words.ts";

const BATCH_MS = 500;
const ROWS_PER_INSERT = 500;
const CHUNKS_PER_INSERT = 16;
/** While the database is away, five minutes of audio wait for it. What is older is lost, and plays as silence. */
const MAX_WAITING_CHUNKS = 150;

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

/** Stores one call's log and audio in batches. A batch that fails is kept and tried again, until the store closes. */
export class LogWriter implements LogSink {
  /** Resolves once the log is stored to its end. */
  readonly stored: Promise<void>;

  readonly #log: CallEvent[] = [];
  #saved = 0;
  #chunks: AudioChunk[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();
  #isFailing = false;
  #finish = () => {};

  constructor(
    private readonly db: Db,
    private readonly closed: AbortSignal,
    private readonly call: CallKeeper & { id: string },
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

  append(event: CallEvent): void {
    this.#log.push(event);
    this.#flushSoon();
  }

  /** Only between the call's first event and its last. */
  appendAudio(chunk: AudioChunk): void {
    this.#chunks.push(chunk);
    if (this.#isFailing) this.#chunks = this.#chunks.slice(-MAX_WAITING_CHUNKS);
    this.#flushSoon();
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const written = this.#writing.then(() => this.#write());
    this.#writing = written.catch((error) => {
      if (!this.#isFailing) this.onError(error);
      this.#isFailing = true;
      if (!this.closed.aborted) this.#flushSoon();
    });
    return written;
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => void this.flush(), BATCH_MS);
  }

  async #write(): Promise<void> {
    while (this.#saved < this.#log.length || this.#chunks.length > 0) {
      const chunks = this.#chunks.slice(0, CHUNKS_PER_INSERT);
      const batch = this.#log.slice(this.#saved, this.#saved + ROWS_PER_INSERT);
      // The end waits for the audio, so that a call that has ended is whole.
      if (batch.at(-1)?.type === "call_end" && this.#chunks.length > chunks.length) batch.pop();
      await this.db.transaction().execute((db) => this.#insert(db, batch, chunks));
      this.#chunks = this.#chunks.filter((chunk) => !chunks.includes(chunk));
      this.#saved += batch.length;
      this.#isFailing = false;
      if (batch.at(-1)?.type === "call_end") this.#finish();
    }
  }

  /** A commit can succeed and its reply be lost, so a batch may be written twice. */
  async #insert(db: Db, batch: readonly CallEvent[], chunks: readonly AudioChunk[]): Promise<void> {
    const { id } = this.call;
    if (batch[0]?.type === "call_start") await this.#begin(db, batch[0]);
    // Nothing more is kept of a call that was deleted while it was live.
    if (!(await db.selectFrom("calls").select("id").where("id", "=", id).executeTakeFirst())) return;
    if (chunks.length > 0) {
      const rows = chunks.map((chunk) => ({ call_id: id, ...chunk }));
      await db
        .insertInto("audio")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const rows = batch.flatMap((event, index) => {
      const row = { call_id: id, sequence: this.#saved + index, event: JSON.stringify(event) };
      return event.type === "call_end" ? [] : { ...row, tool: event.type === "tool_start" ? event.name : null };
    });
    if (rows.length > 0) {
      const { numInsertedOrUpdatedRows: added } = await db
        .insertInto("events")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      await this.#transcribe(db, batch.slice(rows.length - Number(added)));
    }
    const last = batch.at(-1);
    if (last?.type === "call_end")
      await endCall(db, id, this.#log, last, this.call.succeeded?.(this.#log) ?? last.outcome === "completed");
  }

  async #begin(db: Db, start: CallInfo): Promise<void> {
    const { id, serverId, taskId, recorded, startedAt = start.startedAt } = this.call;
    const tasks = db.selectFrom("tasks").select("campaign_id");
    const task = taskId ? await tasks.where("id", "=", taskId).executeTakeFirst() : undefined;
    // The task was deleted as its call was being answered.
    if (taskId && !task) return;
    await db
      .insertInto("calls")
      .values({
        id,
        ...rowOf({ ...start, startedAt }),
        ...task,
        server_id: serverId,
        task_id: taskId,
        recorded: recorded ? 1 : 0,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async #transcribe(db: Db, events: readonly CallEvent[]): Promise<void> {
    const { id } = this.call;
    const { said, words } = saidIn(events);
    if (!said) return;
    await db
      .updateTable("calls")
      .set({ words: sql`words || ${words}` })
      .where("id", "=", id)
      .execute();
    await db
      .insertInto("transcripts")
      .values({ call_id: id, said })
      .onConflict((conflict) =>
        conflict.column("call_id").doUpdateSet({ said: sql`transcripts.said || excluded.said` }),
      )
      .execute();
  }
}
