import { setImmediate as breathe } from "node:timers/promises";
import { plain } from "#store";
import { forbid } from "../ledger/changes.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { momentOf } from "../ledger/viewing.ts";
import type { DoNotCall } from "../ports.ts";
import { checkNumber, sizeOf } from "./checks.ts";

const NUMBERS_PER_STATEMENT = 500;

function* batchesOf(numbers: readonly string[]): Iterable<string[]> {
  for (let start = 0; start < numbers.length; start += NUMBERS_PER_STATEMENT)
    yield numbers.slice(start, start + NUMBERS_PER_STATEMENT);
}

export function doNotCallOf(ledger: Ledger): DoNotCall {
  const { db } = ledger;
  return {
    async add(numbers, reason) {
      for (const number of numbers) checkNumber(number, "The do-not-call list");
      for (const some of batchesOf(numbers)) {
        await ledger.write((entry) => forbid(entry, some, reason));
        await breathe();
      }
      await ledger.store.durable();
    },

    async remove(numbers) {
      const removed = new Set<string>();
      for (const some of batchesOf(numbers.map(plain))) {
        const rows = await db.deleteFrom("do_not_call").where("number", "in", some).returning("number").execute();
        for (const { number } of rows) removed.add(number);
      }
      return removed;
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
