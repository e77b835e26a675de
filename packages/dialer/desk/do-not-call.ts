import { setImmediate as breathe } from "node:timers/promises";
import { plain } from "#store";
import { forbid } from "../ledger/changes.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { momentOf } from "../ledger/viewing.ts";
import type { DoNotCall } from "../ports.ts";
import { checkNumber, sizeOf } from "./checks.ts";

const NUMBERS_PER_STATEMENT = 500;

export function doNotCallOf(ledger: Ledger): DoNotCall {
  const { db } = ledger;
  return {
    async add(numbers, reason) {
      for (const number of numbers) checkNumber(number, "The do-not-call list");
      for (let start = 0; start < numbers.length; start += NUMBERS_PER_STATEMENT) {
        await ledger.write((entry) => forbid(entry, numbers.slice(start, start + NUMBERS_PER_STATEMENT), reason));
        await breathe();
      }
      await ledger.store.durable();
    },

    async remove(number) {
      const { numDeletedRows } = await db
        .deleteFrom("do_not_call")
        .where("number", "=", plain(number))
        .executeTakeFirst();
      return numDeletedRows > 0;
    },

    async list(page = {}) {
      const later = db.selectFrom("do_not_call").where("number", ">", plain(page.after ?? ""));
      const rows = await later.selectAll().orderBy("number").limit(sizeOf(page)).execute();
      return rows.map((row) => ({
        number: row.number,
        reason: JSON.parse(row.reason),
        addedAt: momentOf(row.added_ms),
      }));
    },
  };
}
