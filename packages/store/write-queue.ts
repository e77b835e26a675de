import { writeBatches } from "./batches.ts";
import type { Db } from "./database.ts";
import type { LogWriter, Queue } from "./log-writer.ts";

const ROUND_MS = 500;
/** What may wait for a database that is away: about four hours of recordings, and the logs of 2,000 short calls. */
const MAX_WAITING = { audioBytes: 256e6, logBytes: 64e6 };

/** Stores what all calls hold in one transaction, twice a second. What fails is tried again, until the store closes. */
export class WriteQueue implements Queue {
  readonly waiting = { logBytes: 0, audioBytes: 0 };

  readonly #writers = new Set<LogWriter>();
  #timer: NodeJS.Timeout | undefined;
  #lastRound: Promise<unknown> = Promise.resolve();
  /** One that has not begun, which all who ask share. It resolves with the error that it met, if any. */
  #nextRound: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(private readonly db: Db) {}

  get hasRoomForAudio(): boolean {
    return this.waiting.audioBytes < MAX_WAITING.audioBytes;
  }

  /** No event is ever dropped, so this bound holds only if no more calls are taken. */
  get hasRoomForCalls(): boolean {
    return this.waiting.logBytes < MAX_WAITING.logBytes;
  }

  writeSoon(writer: LogWriter): void {
    this.#writers.add(writer);
    if (!this.#isClosed) this.#timer ??= setTimeout(() => void this.#round(), ROUND_MS);
  }

  async writeNow(writer: LogWriter): Promise<void> {
    const error = await this.#round();
    if (writer.isFailing) throw error;
  }

  /** Makes a last try. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#round();
  }

  #round(): Promise<unknown> {
    this.#nextRound ??= this.#lastRound.then(() => {
      clearTimeout(this.#timer);
      this.#timer = this.#nextRound = undefined;
      return this.#writeAll();
    });
    this.#lastRound = this.#nextRound;
    return this.#nextRound;
  }

  /**
   * Calls that have failed are tried singly, so that one which the database refuses holds up no other. The first to fail
   * again goes to the back and ends the round, so that a database which is away is not asked once for each call.
   */
  async #writeAll(): Promise<unknown> {
    const failing = [...this.#writers].filter((writer) => writer.isFailing);
    let error = await this.#write([...this.#writers].filter((writer) => !writer.isFailing));
    for (const writer of error ? [] : failing) error ??= await this.#write([writer]);
    for (const writer of this.#writers) {
      if (writer.isEmpty) this.#writers.delete(writer);
      else this.writeSoon(writer);
    }
    return error;
  }

  /** Resolves with the error, if there is one. What the calls add meanwhile may be left to the next round. */
  async #write(writers: readonly LogWriter[]): Promise<unknown> {
    const batches = new Map(writers.flatMap((writer) => (writer.isEmpty ? [] : [[writer, writer.nextBatch()]])));
    if (batches.size === 0) return undefined;
    const behind = writers.filter((writer) => writer.isBehind);
    try {
      await this.db.transaction().execute((db) => writeBatches(db, [...batches.values()]));
    } catch (error) {
      for (const writer of batches.keys()) {
        writer.failed(error);
        this.#writers.delete(writer);
        this.#writers.add(writer);
      }
      return error;
    }
    for (const [writer, batch] of batches) writer.wrote(batch);
    return this.#write(behind);
  }
}
