import { newId } from "#store";
import { saveCampaign } from "../ledger/changes.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { readCampaign } from "../ledger/records.ts";
import type { TaskStatus } from "../views.ts";

/** A list that is still being loaded is not counted yet, and its rows are its loader's. */
export function tasksTo({ db }: Ledger, number: string) {
  const loading = db.selectFrom("campaigns").select("id").where("status", "=", "loading");
  return db
    .selectFrom("tasks")
    .select("id")
    .where("to_number", "=", number)
    .where((where) => where("campaign_id", "is", null).or("campaign_id", "not in", loading));
}

/** The tasks that have a result, were last called before then, and are no part of a campaign that goes on. */
export function tasksOverBefore({ db }: Ledger, beforeMs: number) {
  const over = db.selectFrom("campaigns").select("id").where("status", "in", ["finished", "canceled"]);
  return db
    .selectFrom("tasks")
    .select("id")
    .where("id", "<", newId(beforeMs))
    .where("status", "not in", ["waiting", "calling"])
    .where((where) => where("campaign_id", "is", null).or("campaign_id", "in", over))
    .where(({ not, exists, selectFrom }) => {
      const own = selectFrom("attempts").select("attempts.id").whereRef("task_id", "=", "tasks.id");
      return not(exists(own.where((where) => where("started_ms", ">=", beforeMs).or("ending", "is", null))));
    });
}

/** Deletes tasks with all that hangs on them. Whoever picks up a phone that is ringing for one is not put through. */
export function deleteTasks(ledger: Ledger, ids: readonly string[]): Promise<void> {
  return ledger.write(async (entry) => {
    const { db } = entry;
    await db.deleteFrom("questions").where("task_id", "in", ids).execute();
    await db.deleteFrom("attempts").where("task_id", "in", ids).execute();
    await db.deleteFrom("outbox").where("subject_id", "in", ids).execute();
    const gone = await db.deleteFrom("tasks").where("id", "in", ids).returning(["campaign_id", "status"]).execute();
    for (const id of new Set(gone.flatMap((task) => task.campaign_id ?? []))) {
      const campaign = await readCampaign(db, id);
      const counts = { ...campaign.counts };
      for (const task of gone.filter((each) => each.campaign_id === id)) {
        const status = task.status as TaskStatus;
        counts[status] = (counts[status] ?? 0) - 1;
        if (!counts[status]) delete counts[status];
      }
      await saveCampaign(entry, campaign, { counts });
    }
  });
}

export function deleteEmptyCampaigns(ledger: Ledger, beforeMs: number): Promise<void> {
  return ledger.write(async ({ db }) => {
    const empty = db.selectFrom("campaigns").select("id").where("status", "!=", "loading").where("counts", "=", "{}");
    const old = empty.where("active_ms", "<", beforeMs);
    await db.deleteFrom("outbox").where("subject_id", "in", old).execute();
    await db.deleteFrom("campaigns").where("id", "in", old).execute();
  });
}
