import { plain, type Tables } from "#store";
import type { Ledger } from "../ledger/ledger.ts";
import { momentOf } from "../ledger/viewing.ts";
import { DeskError, type Notice, type Outbox } from "../ports.ts";
import { sizeOf } from "./checks.ts";

export function noticeOf(row: Tables["outbox"]): Notice {
  return { id: row.id, timestamp: momentOf(row.created_ms), ...JSON.parse(row.result) };
}

export function outboxOf({ db, nowMs }: Ledger): Outbox {
  return {
    async list(page = {}) {
      const later = db.selectFrom("outbox").where("id", ">", plain(page.after ?? ""));
      const rows = await later.selectAll().orderBy("id").limit(sizeOf(page)).execute();
      return rows.map((row) => ({
        ...noticeOf(row),
        tries: row.tries,
        lastError: row.error,
        nextTryAt: row.due_ms === null ? null : momentOf(row.due_ms),
      }));
    },

    async retry(id) {
      const again = db.updateTable("outbox").set({ due_ms: nowMs(), tries: 0 });
      const { numUpdatedRows } = await again.where("id", "=", plain(id)).executeTakeFirst();
      if (!numUpdatedRows) throw new DeskError("not_found", `There is no undelivered result ${id}.`);
    },
  };
}
