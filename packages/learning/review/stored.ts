import { setImmediate as breathe } from "node:timers/promises";
import { sql } from "kysely";
import type { CallEvent } from "#core";
import type { Store } from "#store";

export interface CallFilter {
  /** The agent's name. */
  agent?: string;
  ids?: readonly string[];
  /** ISO 8601, in UTC. `until` is the first moment that is left out. */
  since?: string;
  until?: string;
  /** Only so many of the latest. */
  limit?: number;
}

export type OnProgress = (done: number, total: number) => void;

const CALLS_PER_QUERY = 500;

/** The logs of ended calls, the latest first, one at a time. */
export async function* storedLogs(
  store: Store,
  filter: CallFilter,
  onProgress?: OnProgress,
): AsyncIterable<CallEvent[]> {
  const { agent, ids, since, until, limit = Infinity } = filter;
  for (const id of ids ?? [])
    if (!(await store.call(id))) throw new Error(`There is no call ${id}. "sealine calls" lists them.`);
  let calls = store.db.selectFrom("calls").where("outcome", "is not", null);
  if (agent !== undefined) calls = calls.where("agent", "=", agent);
  if (ids?.length) calls = calls.where("id", "in", ids);
  if (since) calls = calls.where("started_at", ">=", since);
  if (until) calls = calls.where("started_at", "<", until);
  const counted = onProgress && (await calls.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow());
  const total = Math.min(limit, Number(counted?.count ?? limit));

  const latest = calls.select(["id", "started_at"]).orderBy("started_at", "desc").orderBy("id", "desc");
  for (let done = 0, rest = latest; done < total; ) {
    const page = await rest.limit(Math.min(CALLS_PER_QUERY, total - done)).execute();
    const last = page.at(-1);
    if (!last) return;
    rest = latest.where(sql<boolean>`(started_at, id) < (${last.started_at}, ${last.id})`);
    for (const { id } of page) {
      // One text for a whole call costs a fraction of a row for each event.
      const { events } = await store.db
        .selectFrom("events")
        .select(sql<string | null>`string_agg(event, ',' order by sequence)`.as("events"))
        .where("call_id", "=", id)
        .executeTakeFirstOrThrow();
      // The call may have been deleted meanwhile.
      if (events) yield JSON.parse(`[${events}]`);
      done++;
      onProgress?.(done, total);
      await breathe();
    }
  }
}
