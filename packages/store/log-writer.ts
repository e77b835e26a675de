import type { CallEvent, LogSink } from "#core";
import { endCall } from "./calls.ts";
import type { Db } from "./database.ts";
import { plain } from "./plain.ts";

const BATCH_MS = 500;
const ROWS_PER_INSERT = 500;

/** Whose call it is. A simulated call is nobody's. */
export interface CallKeeper {
  serverId?: string;
  taskId?: string;
}

/** Stores one call's log in batches. A batch that fails is kept and tried again, until the store closes. */
export class LogWriter implements LogSink {
  /** Resolves once the log is stored to its end. */
  readonly stored: Promise<void>;

  readonly #unsaved: CallEvent[] = [];
  #saved = 0;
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

  append(event: CallEvent): void {
    this.#unsaved.push(event);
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
    while (this.#unsaved.length > 0) {
      const batch = this.#unsaved.slice(0, ROWS_PER_INSERT);
      await this.db.transaction().execute((db) => this.#insert(db, batch));
      this.#unsaved.splice(0, batch.length);
      this.#saved += batch.length;
      this.#isFailing = false;
      if (batch.some(({ type }) => type === "call_end")) this.#finish();
    }
  }

  /** A commit can succeed and its reply be lost, so a batch may be written twice. */
  async #insert(db: Db, batch: readonly CallEvent[]): Promise<void> {
    const { id, serverId, taskId } = this.call;
    const start = batch.find((event) => event.type === "call_start");
    if (start) {
      const { agent, from, to, startedAt } = start;
      const row = { id, agent, from_number: plain(from), to_number: plain(to), started_at: startedAt };
      await db
        .insertInto("calls")
        .values({ ...row, server_id: serverId, task_id: taskId })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const rows = batch.flatMap((event, index) => {
      const row = { call_id: id, sequence: this.#saved + index, event: JSON.stringify(event) };
      return event.type === "call_end" ? [] : { ...row, tool: event.type === "tool_start" ? event.name : null };
    });
    if (rows.length > 0) {
      await db
        .insertInto("events")
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const end = batch.find((event) => event.type === "call_end");
    if (end) await endCall(db, id, end);
  }
}
