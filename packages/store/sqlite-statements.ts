import type { SqliteDatabase, SqliteStatement } from "kysely";
import type Sqlite from "libsql";

const MAX_KEPT_STATEMENTS = 200;
const NOTHING = { changes: 0, lastInsertRowid: 0 };

/**
 * libsql cannot free or reset a statement. One that has waited in vain for another process's lock stays active, and
 * makes every later write fail, so the lock is only ever taken by `exec`. Statements are reused, because the collector
 * does not know how much memory they hold.
 */
export function statementsOf(file: Sqlite.Database): SqliteDatabase {
  const kept = new Map<string, Sqlite.Statement>();

  function execute<Result>(text: string, work: () => Result): Result {
    const needsLock = !file.inTransaction && !text.startsWith("select");
    try {
      if (needsLock) file.exec("begin immediate");
      const result = work();
      if (needsLock && text !== "begin") file.exec("commit");
      return result;
    } catch (error) {
      kept.delete(text);
      if (needsLock && file.inTransaction) file.exec("rollback");
      throw error;
    }
  }

  return {
    close: () => void file.close(),
    prepare(text): SqliteStatement {
      if (kept.size >= MAX_KEPT_STATEMENTS) kept.clear();
      const statement = kept.get(text) ?? file.prepare(text);
      kept.set(text, statement);
      return {
        reader: statement.reader,
        all: (values) => execute(text, () => statement.all(values)),
        run: (values) => execute(text, () => (text === "begin" ? NOTHING : statement.run(values))),
        iterate: (values) => statement.iterate(values),
      };
    },
  };
}
