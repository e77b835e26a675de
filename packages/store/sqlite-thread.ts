import { parentPort } from "node:worker_threads";
import type { QueryResult } from "kysely";
import Sqlite from "libsql";
import { wipePages } from "./sqlite-pages.ts";

/** A file is opened by the first request with its `id`. */
export type Request = { id: number; path: string } & (
  | { type: "query"; sql: string; parameters: readonly unknown[] }
  | { type: "script"; sql: string }
  | { type: "wipe"; first: number; count: number }
  | { type: "rollback" | "close" }
);

/** Each request is answered once, in order. */
export type Reply = { result: QueryResult<unknown> } | { error: string };

const MAX_KEPT_STATEMENTS = 200;
/** A statement with more holds a list, whose length seldom comes again. It is freed soonest if it dies young. */
const MAX_KEPT_PARAMETERS = 32;

/**
 * libsql cannot free or reset a statement. One that has waited in vain for another process's lock stays active, and
 * makes every later write fail, so the lock is only ever taken by `exec`. Statements are reused, because the collector
 * does not know how much memory they hold.
 */
class OpenFile {
  readonly #kept = new Map<string, Sqlite.Statement>();

  constructor(readonly file: Sqlite.Database) {}

  query(sql: string, parameters: readonly unknown[]): QueryResult<unknown> {
    const { file } = this;
    const needsLock = !file.inTransaction && !sql.startsWith("select");
    try {
      if (needsLock) file.exec("begin immediate");
      const statement = this.#prepare(sql, parameters);
      const result = statement.reader
        ? { rows: statement.all(parameters) }
        : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
      if (needsLock) file.exec("commit");
      return result;
    } catch (error) {
      this.#kept.delete(sql);
      if (needsLock) this.rollback();
      throw error;
    }
  }

  /** On a full disk SQLite has already done so, and its complaint would hide the cause. */
  rollback(): void {
    if (this.file.inTransaction) this.file.exec("rollback");
  }

  #prepare(sql: string, parameters: readonly unknown[]): Sqlite.Statement {
    if (this.#kept.size >= MAX_KEPT_STATEMENTS) this.#kept.clear();
    const statement = this.#kept.get(sql) ?? this.file.prepare(sql);
    if (parameters.length <= MAX_KEPT_PARAMETERS) this.#kept.set(sql, statement);
    return statement;
  }
}

const files = new Map<number, OpenFile>();

function perform(request: Request): QueryResult<unknown> {
  const { id, path } = request;
  const open = files.get(id) ?? new OpenFile(new Sqlite(path));
  files.set(id, open);
  if (request.type === "query") return open.query(request.sql, request.parameters);
  if (request.type === "script") open.file.exec(request.sql);
  else if (request.type === "wipe") wipePages(open.query.bind(open), request.first, request.count);
  else open.rollback();
  if (request.type === "close") {
    files.delete(id);
    open.file.close();
  }
  return { rows: [] };
}

parentPort?.on("message", (request: Request) => {
  let reply: Reply;
  try {
    reply = { result: perform(request) };
  } catch (error) {
    reply = { error: error instanceof Error ? error.message : String(error) };
  }
  parentPort?.postMessage(reply);
});
