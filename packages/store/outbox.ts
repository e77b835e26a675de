import { randomBytes } from "node:crypto";
import type { Db } from "./database.ts";

/** An id that cannot be guessed, and that sorts by time. */
export function newId(nowMs: number): string {
  return nowMs.toString(16).padStart(12, "0") + randomBytes(6).toString("hex");
}

/** To be called in the transaction that writes the result, so that there is never one without the other. */
export async function announce(db: Db, result: { type: string; data: { id: string } }, nowMs: number): Promise<void> {
  const row = { id: newId(nowMs), subject_id: result.data.id, result: JSON.stringify(result) };
  await db
    .insertInto("outbox")
    .values({ ...row, created_ms: nowMs, due_ms: nowMs, tries: 0 })
    .execute();
}
