import { type Owner, sleep } from "#core";
import { newId } from "#store";
import { forbid, tell } from "../ledger/changes.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readTask, type Task } from "../ledger/records.ts";
import { viewTask } from "../ledger/viewing.ts";
import { OPTED_OUT } from "./settling.ts";

const LOOK_MS = 200;

/** A task's owner, reached through the database, so that any server or command can carry the answer. */
export function ownerOf(ledger: Ledger, task: Task): Owner {
  const { db, clock, keys } = ledger;
  return {
    async ask({ fact, asked }, signal) {
      // Nobody attends to each call of a list.
      if (task.campaignId) return undefined;
      const id = newId(ledger.nowMs());
      await ledger.write(async (entry) => {
        const row = { id, task_id: task.id, question: JSON.stringify({ fact, asked }), public_key: keys.publicKey };
        await entry.db.insertInto("questions").values(row).execute();
        const data = await viewTask(entry.db, await readTask(entry.db, task.id), entry.nowMs);
        await tell(entry, { type: "task.asked", data });
      });
      const answered = db.selectFrom("questions").select("id").where("id", "=", id).where("answer", "is not", null);
      while (!signal.aborted && !(await clock.job(answered.executeTakeFirst()))) await sleep(clock, LOOK_MS, signal);
      const row = await ledger.write((entry) =>
        entry.db.deleteFrom("questions").where("id", "=", id).returning("answer").executeTakeFirst(),
      );
      const value = row?.answer && keys.open(row.answer);
      if (!value) return undefined;
      const { secrets } = await clock.job(readTask(db, task.id));
      return Object.hasOwn(secrets, fact) ? { secret: value } : value;
    },

    async optOut() {
      await ledger.write((entry) => forbid(entry, [task.to], OPTED_OUT));
      await clock.job(ledger.store.durable());
    },
  };
}
