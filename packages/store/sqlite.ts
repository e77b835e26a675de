import { existsSync } from "node:fs";
import { appendFile, mkdir, open, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Kysely, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import { causeOf } from "#core";
import { type Database, type Db, migrate } from "./database.ts";
import type { Tables } from "./schema.ts";
import { emptyLog, wipeUnusedSpace } from "./sqlite-scrub.ts";
import { statementsOf } from "./sqlite-statements.ts";

const BUSY_MS = 2000;

interface Connection {
  db: Db;
  file: Sqlite.Database;
}

/** One connection for each file. A second would block the event loop while it waited for the first to go on. */
const connections = new Map<string, { opened: Promise<Connection>; users: number }>();

async function connect(path: string): Promise<Connection> {
  // Transcripts are personal data, and SQLite gives its side files the same mode.
  if (!existsSync(path)) await appendFile(path, "", { mode: 0o600 });
  const file = new Sqlite(path);
  try {
    // Writes block the event loop. In this mode a commit does not wait for the disk, and survives a killed process.
    file.exec(`pragma busy_timeout = ${BUSY_MS}; pragma journal_mode = wal; pragma synchronous = normal`);
    file.exec("pragma foreign_keys = on; pragma secure_delete = on");
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: statementsOf(file) }) });
    // Another process may be starting on the same file.
    file.exec("begin immediate");
    await migrate(db);
    file.exec("commit");
    return { db, file };
  } catch (error) {
    if (file.inTransaction) file.exec("rollback");
    file.close();
    throw error;
  }
}

async function share(path: string): Promise<Database> {
  const connection = connections.get(path) ?? { opened: connect(path), users: 0 };
  connections.set(path, connection);
  connection.users++;
  const { db, file } = await connection.opened.catch((error) => {
    connections.delete(path);
    throw error;
  });
  return {
    db,
    async durable() {
      const log = await open(`${path}-wal`, "r+");
      await log.datasync().finally(() => log.close());
    },
    async scrub() {
      await wipeUnusedSpace(db);
      await emptyLog(db, file, path, BUSY_MS);
    },
    async close() {
      if (--connection.users > 0) return;
      connections.delete(path);
      await db.destroy();
    },
  };
}

/** Opens a SQLite file, creating it if need be, and brings its tables up to date. */
export async function openSqlite(path: string): Promise<Database> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return await share(join(await realpath(dirname(path)), basename(path)));
  } catch (error) {
    throw new Error(`Cannot open the call log ${path}: ${causeOf(error)}.`);
  }
}
