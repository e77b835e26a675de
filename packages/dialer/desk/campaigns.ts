import { setImmediate as breathe } from "node:timers/promises";
import { plain } from "#store";
import { recount, saveCampaign } from "../ledger/changes.ts";
import type { Entry, Ledger } from "../ledger/ledger.ts";
import { campaignOf, readCampaign, taskOf } from "../ledger/records.ts";
import { viewCampaign, viewTasks } from "../ledger/viewing.ts";
import type { Campaigns } from "../ports.ts";
import { sizeOf } from "./checks.ts";
import { loadCampaign } from "./loading.ts";

const ROWS_PER_PAGE = 200;

/** Cancels the campaign and a page of its waiting rows. Resolves with whether there were any. */
async function cancelSome(entry: Entry, id: string): Promise<boolean> {
  const { db } = entry;
  const before = await readCampaign(db, id);
  if (before.status === "finished") return false;
  const campaign = await saveCampaign(entry, before, { status: "canceled" });
  const waiting = db.selectFrom("tasks").select("id").where("campaign_id", "=", id).where("due_ms", "is not", null);
  const { numUpdatedRows } = await db
    .updateTable("tasks")
    .set({ status: "canceled", due_ms: null, secrets: null })
    .where("id", "in", waiting.orderBy("due_ms", "desc").orderBy("id").limit(ROWS_PER_PAGE))
    .executeTakeFirst();
  if (numUpdatedRows) await recount(entry, campaign, "waiting", "canceled", Number(numUpdatedRows));
  return numUpdatedRows > 0;
}

export function campaignsOf(ledger: Ledger): Campaigns {
  const { db } = ledger;
  const get = async (id: string) => viewCampaign(db, await readCampaign(db, id), ledger.nowMs());

  async function turn(id: string, from: "running" | "paused", to: "running" | "paused") {
    await ledger.write(async (entry) => {
      const campaign = await readCampaign(entry.db, id);
      if (campaign.status === from) await saveCampaign(entry, campaign, { status: to });
    });
    return get(id);
  }

  return {
    get,
    create: async (input, rows, once) => get(await loadCampaign(ledger, input, rows, once?.idempotencyKey)),
    pause: (id) => turn(id, "running", "paused"),
    resume: (id) => turn(id, "paused", "running"),

    async cancel(id) {
      while (await ledger.write((entry) => cancelSome(entry, id))) await breathe();
      return get(id);
    },

    async list(page = {}) {
      let query = db.selectFrom("campaigns").selectAll().where("status", "!=", "loading");
      if (page.after) query = query.where("id", "<", plain(page.after));
      const rows = await query.orderBy("id", "desc").limit(sizeOf(page)).execute();
      return Promise.all(rows.map((row) => viewCampaign(db, campaignOf(row), ledger.nowMs())));
    },

    async *results(id) {
      const campaign = await readCampaign(db, id);
      const own = db.selectFrom("tasks").selectAll().where("campaign_id", "=", id).orderBy("id").limit(ROWS_PER_PAGE);
      for (let after: string | undefined = ""; after !== undefined; await breathe()) {
        const rows = await own.where("id", ">", after).execute();
        const tasks = rows.map((row) => taskOf(row, campaign));
        yield* await viewTasks(db, tasks, ledger.nowMs());
        after = rows.at(-1)?.id as string | undefined;
      }
    },
  };
}
