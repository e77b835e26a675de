import type { Clock } from "#core";
import type { Db, Store } from "#store";
import type { Bell } from "../bell.ts";
import type { Advisor, DialPolicy } from "../ports.ts";
import type { Keys } from "./keys.ts";

/** One transaction under the dialer's lock. */
export interface Entry {
  db: Db;
  nowMs: number;
  /** When the account may next place a call. */
  nextSlotMs: number;
  /** Once this is committed, a server should look at the agent's tasks at that time. */
  wake(agent: string, atMs: number): void;
}

export interface LedgerParts {
  store: Pick<Store, "db" | "durable" | "log">;
  clock: Clock;
  bell: Bell;
  keys: Keys;
  policies: readonly DialPolicy[];
  advisor?: Advisor;
}

/** The record of who has been called. Each change is made under one lock, so no two servers act on the same state. */
export interface Ledger extends LedgerParts {
  db: Db;
  nowMs(): number;
  write<Result>(change: (entry: Entry) => Promise<Result>): Promise<Result>;
}

export function ledgerOf(parts: LedgerParts): Ledger {
  const { store, clock, bell } = parts;
  const nowMs = () => clock.date().getTime();
  // Changes queue here and not in the database, where they would use up the connections that calls' logs need.
  let last: Promise<unknown> = Promise.resolve();
  return {
    ...parts,
    db: store.db,
    nowMs,
    async write(change) {
      const wakes = new Map<string, Set<number>>();
      const wake = (agent: string, atMs: number) => void wakes.set(agent, (wakes.get(agent) ?? new Set()).add(atMs));
      const locked = async (db: Db) => {
        // A write takes the row's lock in PostgreSQL, and the file's in SQLite.
        const lock = db.updateTable("pace").set(({ ref }) => ({ next_ms: ref("next_ms") }));
        const { next_ms: nextSlotMs } = await lock.returning("next_ms").executeTakeFirstOrThrow();
        return change({ db, nowMs: nowMs(), nextSlotMs, wake });
      };
      const transaction = last.then(() => store.db.transaction().execute(locked));
      last = transaction.catch(() => {});
      const result = await clock.job(transaction);
      for (const [agent, times] of wakes) for (const atMs of times) bell.ring(agent, atMs - nowMs());
      return result;
    },
  };
}
