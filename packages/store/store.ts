import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe, setTimeout as delay } from "node:timers/promises";
import type { CallEvent, Json } from "#core";
import { type CallSummary, LAST_SEQUENCE, SUMMARY, summaryOf } from "./calls.ts";
import type { Database, Db } from "./database.ts";
import { type CallKeeper, LogWriter } from "./log-writer.ts";
import { plain } from "./plain.ts";
import { type CallQuery, type FoundCall, findCalls } from "./search.ts";
import { WriteQueue } from "./write-queue.ts";

const EVENTS_PER_QUERY = 2000;
const FOLLOW_MS = 150;

/** All that sealine keeps: in PostgreSQL if there is a `databaseUrl`, and otherwise in SQLite in a data folder. */
export class Store implements Database {
  readonly db: Db;
  readonly #closing = new AbortController();
  readonly #writers = new Map<string, LogWriter>();
  readonly #queue: WriteQueue;

  private constructor(private readonly database: Database) {
    this.db = database.db;
    this.#queue = new WriteQueue(this.db);
  }

  static async open(dataDir: string, options: { create?: boolean; databaseUrl?: string } = {}): Promise<Store> {
    const { create = true, databaseUrl } = options;
    if (databaseUrl) return new Store(await (await import("./postgres.ts")).openPostgres(databaseUrl));
    const file = join(dataDir, "sealine.db");
    if (!create && !existsSync(file))
      throw new Error(`There is no call log in ${dataDir}. Name its folder with --data.`);
    return new Store(await (await import("./sqlite.ts")).openSqlite(file));
  }

  /** False while so many logs wait for the database that no more calls should be taken. */
  get hasRoom(): boolean {
    return this.#queue.hasRoomForCalls;
  }

  /** Some call's log is not stored yet. */
  get isBehind(): boolean {
    return this.#queue.waiting.logBytes > 0;
  }

  writer(callId: string, onError: (error: unknown) => void, keeper: CallKeeper = {}): LogWriter {
    const writer = new LogWriter(this.#queue, { ...keeper, id: callId }, onError);
    this.#writers.set(callId, writer);
    void writer.stored.then(() => this.#writers.delete(callId));
    return writer;
  }

  async call(id: string): Promise<CallSummary | undefined> {
    await this.#catchUp(id);
    const row = await this.db.selectFrom("calls").select(SUMMARY).where("id", "=", plain(id)).executeTakeFirst();
    return row && summaryOf(row);
  }

  /** The latest first. */
  calls(limit: number, query: Omit<CallQuery, "limit"> = {}): Promise<FoundCall[]> {
    return findCalls(this.db, { ...query, limit });
  }

  /** Has a live call's server end it. False if there is no such call. */
  async stop(id: string): Promise<boolean> {
    const live = this.db.updateTable("calls").where("outcome", "is", null).where("server_id", "is not", null);
    return (await live.set({ stop: 1 }).where("id", "=", plain(id)).executeTakeFirst()).numUpdatedRows > 0;
  }

  /** The calls that this process writes, and that someone has since stopped or deleted. */
  async unwanted(): Promise<string[]> {
    const ids = [...this.#writers].flatMap(([id, writer]) => (writer.hasBegun ? id : []));
    if (ids.length === 0) return [];
    const rows = await this.db.selectFrom("calls").select("id").where("id", "in", ids).where("stop", "=", 0).execute();
    const wanted = new Set(rows.map(({ id }) => id));
    return ids.filter((id) => !wanted.has(id));
  }

  /** The runs of one tool in all calls, the latest first. */
  async toolRuns(
    name: string,
    limit: number,
  ): Promise<(Pick<CallSummary, "id" | "agent" | "from" | "startedAt"> & { args: Json })[]> {
    const rows = await this.db
      .selectFrom("events")
      .innerJoin("calls", "calls.id", "events.call_id")
      .select(["id", "agent", "from_number as from", "started_at as startedAt", "event"])
      .where("tool", "=", name)
      .orderBy("started_at", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ event, ...call }) => ({ ...call, args: JSON.parse(event).args }));
  }

  /** A call's events, but for the first `skip`. */
  async log(callId: string, skip = 0): Promise<CallEvent[]> {
    const log: CallEvent[] = [];
    for await (const page of this.logPages(callId, skip)) for (const event of page) log.push(JSON.parse(event));
    return log;
  }

  /** The same as JSON, in pieces that do not hold up the event loop. */
  async *logPages(callId: string, skip = 0): AsyncIterable<string[]> {
    const events = this.db.selectFrom("events").select(["sequence", "event"]).where("call_id", "=", plain(callId));
    for (let next = skip; ; await breathe()) {
      const rows = await events.where("sequence", ">=", next).orderBy("sequence").limit(EVENTS_PER_QUERY).execute();
      const last = rows.at(-1);
      if (last) yield rows.map(({ event }) => event);
      if (!last || rows.length < EVENTS_PER_QUERY || last.sequence === LAST_SEQUENCE) return;
      next = last.sequence + 1;
    }
  }

  /** Whatever each look finds new in a call's log, on whichever server, until the call has ended or been deleted. */
  async *follow(callId: string, skip: number, signal: AbortSignal): AsyncIterable<CallEvent[]> {
    for (let next = skip; !signal.aborted && !this.#closing.signal.aborted; await delay(FOLLOW_MS)) {
      const call = await this.call(callId);
      const events = await this.log(callId, next);
      next += events.length;
      yield events;
      if (!call || call.outcome || events.at(-1)?.type === "call_end") return;
    }
  }

  /** Stores at once what this process still holds of a call. A failure is the writer's to report. */
  async #catchUp(callId: string): Promise<void> {
    await this.#writers
      .get(callId)
      ?.flush()
      .catch(() => {});
  }

  scrub(): Promise<void> {
    return this.database.scrub();
  }

  durable(): Promise<void> {
    return this.database.durable();
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    await this.#queue.close();
    await this.database.close();
  }
}
