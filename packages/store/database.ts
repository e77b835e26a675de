import { type Kysely, Migrator } from "kysely";
import { causeOf } from "#core";
import { MIGRATIONS } from "./migrations.ts";
import type { Tables } from "./schema.ts";

/** A connection, or a transaction on one. */
export type Db = Kysely<Tables>;

export interface Database {
  db: Db;
  /** Resolves once all that has been committed would survive a power cut. */
  durable(): Promise<void>;
  /** Leaves no copy of deleted rows in the database's files, as far as a client can see to that. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export async function migrate(db: Db, migrationTableSchema?: string): Promise<void> {
  const provider = { getMigrations: async () => MIGRATIONS };
  const { error } = await new Migrator({ db, provider, migrationTableSchema }).migrateToLatest();
  if (!error) return;
  throw causeOf(error).includes("is missing")
    ? new Error("another version of sealine, or another program, wrote it")
    : error;
}
