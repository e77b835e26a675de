import { type Kysely, type Migration, sql } from "kysely";
import { CALLS_AND_TASKS } from "./migrations/calls-and-tasks.ts";
import { LEARNING } from "./migrations/learning.ts";

/** SQLite and PostgreSQL both take the statements as they are. Times are doubles, which both drivers return as numbers. */
const running = (statements: string): Migration => ({
  async up(db: Kysely<unknown>) {
    for (const statement of statements.split(";")) await sql.raw(statement).execute(db);
  },
});

/** They run in the order of their names. One that has been released never changes. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-calls-and-tasks": running(CALLS_AND_TASKS),
  "002-learning": running(LEARNING),
};
