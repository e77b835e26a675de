import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CallEvent, Json } from "#core";
import { type CallSummary, SUMMARY } from "./calls.ts";
import type { Database, Db } from "./database.ts";
import { type CallKeeper, LogWriter } from "./log-writer.ts";
import { plain } from "./plain.ts";

/** All that sealine keeps: in PostgreSQL if there is a `databaseUrl`, and otherwise in SQLite in a data folder. */
export class Store implements Database {
  readonly db: Db;
  readonly #closing = new AbortController();

  private constructor(private readonly database: Database) {
    this.db = database.db;
  }

  static async open(dataDir: string, options: { create?: boolean; databaseUrl?: string } = {}): Promise<Store> {
    const { create = true, databaseUrl } = options;
    if (databaseUrl) return new Store(await (await import("./postgres.ts")).openPostgres(databaseUrl));
    const file = join(dataDir, "sealine.db");
    if (!create && !existsSync(file))
      throw new Error(`There is no call log in ${dataDir}. Name its folder with --data.`);
    return new Store(await (await import("./sqlite.ts")).openSqlite(file));
  }

  writer(callId: string, onError: (error: unknown) => void, keeper: CallKeeper = {}): LogWriter {
    return new LogWriter(this.db, this.#closing.signal, { ...keeper, id: callId }, onError);
  }

  call(id: string): Promise<CallSummary | undefined> {
    return this.db.selectFrom("calls").select(SUMMARY).where("id", "=", plain(id)).executeTakeFirst();
  }

  /** The latest first, from the one after `afterId` on. */
  async calls(limit: number, afterId?: string): Promise<CallSummary[]> {
    const calls = this.db.selectFrom("calls").select(SUMMARY).orderBy("started_at", "desc").orderBy("id", "desc");
    if (afterId === undefined) return calls.limit(limit).execute();
    const last = await this.call(afterId);
    if (!last) return [];
    return calls
      .where(({ eb, refTuple, tuple }) => eb(refTuple("started_at", "id"), "<", tuple(last.startedAt, last.id)))
      .limit(limit)
      .execute();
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
    const rows = await this.db
      .selectFrom("events")
      .select("event")
      .where("call_id", "=", plain(callId))
      .where("sequence", ">=", skip)
      .orderBy("sequence")
      .execute();
    return rows.map(({ event }) => JSON.parse(event));
  }

  durable(): Promise<void> {
    return this.database.durable();
  }

  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    await this.database.close();
  }
}
