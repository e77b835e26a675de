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
}

export async function migrate(db: Db): Promise<void> {
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateToLatest();
  if (!error) return;
  throw causeOf(error).includes("is missing") ? new Error("another version of sealine wrote it") : error;
}
