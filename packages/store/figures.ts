import { setImmediate as breathe } from "node:timers/promises";
import { type CallEvent, type Outcome, waterfallOf } from "#core";
import { HOUR_MS } from "#language";
import type { Db } from "./database.ts";
import { plain } from "./plain.ts";

const HOURS_PER_QUERY = 100;

/** Sums over calls. Two tallies add up to the tally of their calls together. */
export interface Tally {
  sums: { calls?: number; completed?: number; durationMs?: number; turns?: number };
  outcomes: Partial<Record<Outcome, number>>;
  /** How many turns waited how long for their reply. */
  delays: Record<number, number>;
  stagesMs: Record<string, number>;
}

export const emptyTally = (): Tally => ({ sums: {}, outcomes: {}, delays: {}, stagesMs: {} });

function addCounts(sums: Record<string, number>, more: Record<string, number>): void {
  for (const key in more) sums[key] = (sums[key] ?? 0) + (more[key] ?? 0);
}

export function addTally(tally: Tally, more: Tally): Tally {
  for (const part of ["sums", "outcomes", "delays", "stagesMs"] as const) addCounts(tally[part], more[part]);
  return tally;
}

/** The wait that this share of the turns did not exceed. */
export function delayWithin({ delays, sums }: Tally, share: number): number | null {
  let seen = 0;
  // Whole-number keys come in rising order.
  for (const [delayMs, turns] of Object.entries(delays)) {
    seen += turns;
    if (seen >= share * (sums.turns ?? 0)) return Number(delayMs);
  }
  return null;
}

export function tallyOf(
  log: readonly CallEvent[],
  { outcome, atMs }: { outcome: Outcome; atMs: number },
  succeeded: boolean,
): Tally {
  const turns = waterfallOf(log).filter(({ cutIn }) => !cutIn);
  const sums = { calls: 1, completed: Number(succeeded), durationMs: atMs, turns: turns.length };
  const tally: Tally = { ...emptyTally(), sums, outcomes: { [outcome]: 1 } };
  for (const { delayMs, stages } of turns) {
    const stepMs = delayMs < 1000 ? 10 : 50;
    addCounts(tally.delays, { [Math.max(0, Math.round(delayMs / stepMs)) * stepMs]: 1 });
    addCounts(tally.stagesMs, stages);
  }
  return tally;
}

/** Within a transaction. */
export async function countCall(db: Db, call: { agent: string; startedAt: string }, tally: Tally): Promise<void> {
  const hour = { hour_ms: Math.floor(Date.parse(call.startedAt) / HOUR_MS) * HOUR_MS, agent: call.agent };
  // The update changes nothing, but locks the row against other servers.
  const row = await db
    .insertInto("figures")
    .values({ ...hour, tally: JSON.stringify(emptyTally()) })
    .onConflict((conflict) => conflict.columns(["hour_ms", "agent"]).doUpdateSet(hour))
    .returning("tally")
    .executeTakeFirstOrThrow();
  await db
    .updateTable("figures")
    .set({ tally: JSON.stringify(addTally(JSON.parse(row.tally), tally)) })
    .where(({ and }) => and(hour))
    .execute();
}

/** One tally for each period. An hour's calls count in the period in which the hour starts. */
export async function talliesOf(
  db: Db,
  { sinceMs, stepMs, periods, agent }: { sinceMs: number; stepMs: number; periods: number; agent?: string },
): Promise<Tally[]> {
  const tallies = Array.from({ length: periods }, emptyTally);
  const hours = db
    .selectFrom("figures")
    .where("hour_ms", "<", sinceMs + periods * stepMs)
    .$if(agent !== undefined, (query) => query.where("agent", "=", plain(agent ?? "")));
  for (let fromMs = sinceMs; ; await breathe()) {
    const later = hours.where("hour_ms", ">=", fromMs);
    const first = await later.select("hour_ms").orderBy("hour_ms").limit(1).executeTakeFirst();
    if (!first) return tallies;
    fromMs = first.hour_ms + HOURS_PER_QUERY * HOUR_MS;
    for (const row of await later.where("hour_ms", "<", fromMs).select(["hour_ms", "tally"]).execute()) {
      const tally = tallies[Math.floor((row.hour_ms - sinceMs) / stepMs)];
      if (tally) addTally(tally, JSON.parse(row.tally));
    }
  }
}
