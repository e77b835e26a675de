import type { Db } from "./database.ts";

/** Takes the lock under which cards change, until the transaction ends, and gives the number of this change. */
export async function lockLearning(db: Db): Promise<number> {
  const counted = db.updateTable("learning").set((row) => ({ revision: row("revision", "+", 1) }));
  return (await counted.returning("revision").executeTakeFirstOrThrow()).revision;
}

/** To be called in the transaction that ends a real call, so that none is ever left out. */
export async function queueDebrief(db: Db, call: { id: string; agent: string; startedAt: string }): Promise<void> {
  const { id, agent, startedAt } = call;
  await db
    .insertInto("debriefs")
    .values({ call_id: id, agent, started_at: startedAt, stage: "code", due_ms: 0, tries: 0 })
    .execute();
}

/** To be called in the transaction that deletes these calls, before it does. Their cards are counted afresh. */
export async function unlearn(db: Db, callIds: readonly string[]): Promise<void> {
  const revision = await lockLearning(db);
  await db
    .updateTable("cards")
    .set({ tally: null, behind: 1, folded: 0, revision })
    .where("id", "in", db.selectFrom("lessons").select("card_id").where("call_id", "in", callIds))
    .execute();
}
