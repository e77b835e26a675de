import type { Db } from "#store";

/** A server that has not reported for this long is dead. */
export const DEAD_AFTER_MS = 15_000;

export interface Peer {
  id: string;
  url: string;
  publicKey: string;
  /** Agents' names. */
  dials: string[];
  answers: string[];
  /** How many more calls it can take. */
  room: number;
}

/** The servers that have reported lately, those with most room first. */
export async function livePeers(db: Db, nowMs: number): Promise<Peer[]> {
  const rows = await db
    .selectFrom("servers")
    .select(["id", "url", "public_key as publicKey", "dials", "answers", "room"])
    .where("seen_ms", ">", nowMs - DEAD_AFTER_MS)
    .orderBy("room", "desc")
    .execute();
  return rows.map((row) => ({ ...row, dials: JSON.parse(row.dials), answers: JSON.parse(row.answers) }));
}

export async function report(db: Db, { publicKey, dials, answers, ...peer }: Peer, nowMs: number): Promise<void> {
  const lists = { dials: JSON.stringify(dials), answers: JSON.stringify(answers) };
  const row = { ...peer, ...lists, public_key: publicKey, seen_ms: nowMs };
  await db
    .insertInto("servers")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
    .execute();
}
