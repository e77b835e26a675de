import { statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { sql } from "kysely";
import type { Db } from "./database.ts";
import type { SqliteFile } from "./sqlite-driver.ts";

const PAGES_AT_ONCE = 256;
/** Below this, a page's first byte tells whether it is a b-tree's. */
const MAX_PAGES = 2 ** 25;
const LOG_WAIT = { tries: 200, pauseMs: 50 };

/**
 * secure_delete overwrites a row where it is, but not the copies that it left in the unused space of pages that it was
 * moved out of. VACUUM would remove them, but holds the file for as long as it takes to copy, and live calls' logs would wait.
 */
export async function wipeUnusedSpace(db: Db, file: SqliteFile): Promise<void> {
  const { rows } = await sql<{ pages: number; maps: number }>`select page_count as pages, auto_vacuum as maps
    from pragma_page_count, pragma_auto_vacuum`.execute(db);
  const pages = rows[0]?.pages ?? 0;
  // With auto_vacuum a file has pointer maps, which look like a b-tree's pages.
  if (pages >= MAX_PAGES || rows[0]?.maps)
    throw new Error(
      "The rows are deleted, but in a file this large, or with auto_vacuum, only VACUUM removes every trace.",
    );
  // The first page holds only the schema.
  for (let first = 2; first <= pages; first += PAGES_AT_ONCE)
    await db.transaction().execute(() => file.wipePages(first, PAGES_AT_ONCE));
}

/** The write-ahead log keeps pages as they were. It cannot be emptied while another process reads from it. */
export async function emptyLog(db: Db, file: SqliteFile, busyMs: number): Promise<void> {
  const { path } = file;
  for (let tries = 0; tries < LOG_WAIT.tries; tries++) {
    const isEmpty = await db.connection().execute(async () => {
      await file.script(`pragma busy_timeout = 0; pragma wal_checkpoint(truncate); pragma busy_timeout = ${busyMs}`);
      return statSync(`${path}-wal`).size === 0;
    });
    if (isEmpty) return;
    await delay(LOG_WAIT.pauseMs);
  }
  throw new Error(
    `The rows are deleted, but ${path}-wal still holds them. Close the program that reads it, and repeat.`,
  );
}
