import { existsSync } from "node:fs";
import { appendFile, mkdir, open, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import { causeOf } from "#core";
import { type Database, type Db, migrate } from "./database.ts";
import type { Tables } from "./schema.ts";
import { SqliteFile } from "./sqlite-driver.ts";
import { emptyLog, wipeUnusedSpace } from "./sqlite-scrub.ts";

const BUSY_MS = 5000;

interface Connection {
  db: Db;
  file: SqliteFile;
}

/** One connection for each file. A second would block their thread while it waited for the first to go on. */
const connections = new Map<string, { opened: Promise<Connection>; users: number }>();

async function connect(path: string): Promise<Connection> {
  // Transcripts are personal data, and SQLite gives its side files the same mode.
  if (!existsSync(path)) await appendFile(path, "", { mode: 0o600 });
  const file = new SqliteFile(path);
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => file,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
  try {
    // In this mode a commit does not wait for the disk, and survives a killed process.
    await file.script(`pragma busy_timeout = ${BUSY_MS}; pragma journal_mode = wal; pragma synchronous = normal;
      pragma foreign_keys = on; pragma secure_delete = on`);
    // Another process may be starting on the same file.
    await file.beginTransaction();
    await migrate(db);
    await file.commitTransaction();
    return { db, file };
  } catch (error) {
    await file.destroy();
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
      await wipeUnusedSpace(db, file);
      await emptyLog(db, file, BUSY_MS);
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
