import { type Db, plain, type Tables } from "#store";
import { CardError } from "./corrections.ts";
import type { Debrief } from "./views.ts";

function viewOf({ call_id, started_at, card_id, debrief }: Tables["debriefs"]): Debrief {
  return { callId: call_id, startedAt: started_at, cardId: card_id, ...JSON.parse(debrief ?? "{}") };
}

export async function debriefOf(db: Db, callId: string): Promise<Debrief> {
  const row = await db.selectFrom("debriefs").selectAll().where("call_id", "=", plain(callId)).executeTakeFirst();
  if (row?.debrief) return viewOf(row);
  throw new CardError("not_found", row ? `Call ${callId} has not been read yet.` : `No real call ${callId} has ended.`);
}

/** The latest first. */
export async function debriefsOf(db: Db, cardId: string, { limit = 50, after }: { limit?: number; after?: string }) {
  const last = after === undefined ? undefined : await debriefOf(db, after);
  const rows = await db
    .selectFrom("debriefs")
    .selectAll()
    .where("card_id", "=", cardId)
    .$if(last !== undefined, (query) =>
      query.where(({ eb, refTuple, tuple }) =>
        eb(refTuple("started_at", "call_id"), "<", tuple(last?.startedAt ?? "", after ?? "")),
      ),
    )
    .orderBy("started_at", "desc")
    .orderBy("call_id", "desc")
    .limit(limit)
    .execute();
  return rows.map(viewOf);
}
