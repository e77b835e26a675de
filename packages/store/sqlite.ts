import { existsSync } from "node:fs";
import { appendFile, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { Kysely, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import { causeOf } from "#core";
import { type Database, migrate } from "./database.ts";
import type { Tables } from "./schema.ts";

const MAX_KEPT_STATEMENTS = 200;

/** A statement's memory is freed only when it is collected, and the collector does not know how much that is. */
function reusingStatements(file: Sqlite.Database) {
  const kept = new Map<string, Sqlite.Statement>();
  return {
    close: () => void file.close(),
    prepare(text: string) {
      if (kept.size >= MAX_KEPT_STATEMENTS) kept.clear();
      const statement = kept.get(text) ?? file.prepare(text);
      kept.set(text, statement);
      return statement;
    },
  };
}

/** Opens a SQLite file, creating it if need be, and brings its tables up to date. */
export async function openSqlite(path: string): Promise<Database> {
  let file: Sqlite.Database | undefined;
  try {
    // Transcripts are personal data. SQLite gives its side files the same mode.
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // Closing a file drops every lock that this process has on it, so one that exists is left to SQLite.
    if (!existsSync(path)) await appendFile(path, "", { mode: 0o600 });
    file = new Sqlite(path);
    // Writes block the event loop. In this mode a commit does not wait for the disk, and survives a killed process.
    file.exec("pragma busy_timeout = 2000; pragma journal_mode = wal; pragma synchronous = normal");
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(file) }) });
    // Another process may be starting on the same file.
    file.exec("begin immediate");
    await migrate(db);
    file.exec("commit");
    return {
      db,
      async durable() {
        const log = await open(`${path}-wal`, "r+");
        await log.datasync().finally(() => log.close());
      },
    };
  } catch (error) {
    if (file?.inTransaction) file.exec("rollback");
    file?.close();
    throw new Error(`Cannot open the call log ${path}: ${causeOf(error)}.`);
  }
}
