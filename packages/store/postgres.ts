import { Socket } from "node:net";
import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { causeOf } from "#core";
import { type Database, migrate } from "./database.ts";
import type { Tables } from "./schema.ts";

const WAIT_MS = 10_000;

/** Connects to PostgreSQL, and brings its tables up to date. */
export async function openPostgres(url: string): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "sealine",
    connectionTimeoutMillis: WAIT_MS,
    // query_timeout would hand a connection on with its transaction still open. The pool closes idle ones before this.
    stream() {
      const socket = new Socket();
      return socket.setTimeout(3 * WAIT_MS, () => socket.destroy(new Error("The database did not answer")));
    },
    // A server that freezes must not keep the dialer's lock.
    idle_in_transaction_session_timeout: WAIT_MS,
  });
  // A lost connection fails the queries that use it, and is replaced. Unheard, its error would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  try {
    // Unless it is told the schema, the migrator takes another schema's tables for ours.
    const { rows } = await pool.query("select current_schema()");
    await migrate(db, rows[0].current_schema ?? undefined);
    return { db, durable: async () => {}, scrub: async () => {}, close: () => db.destroy() };
  } catch (error) {
    await pool.end();
    const cause = causeOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new Error(`Cannot open the database that DATABASE_URL names: ${cause}.`);
  }
}
