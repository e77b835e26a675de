import { setImmediate as breathe } from "node:timers/promises";
import { plain } from "#store";
import { saveCampaign } from "../ledger/changes.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { campaignOf, readCampaign, taskOf } from "../ledger/records.ts";
import { viewCampaign, viewTasks } from "../ledger/viewing.ts";
import type { Campaigns } from "../ports.ts";
import { sizeOf } from "./checks.ts";
import { loadCampaign } from "./loading.ts";

const RESULTS_PER_PAGE = 200;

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

    async list(page = {}) {
      let query = db.selectFrom("campaigns").selectAll().where("status", "!=", "loading");
      if (page.after) query = query.where("id", "<", plain(page.after));
      const rows = await query.orderBy("id", "desc").limit(sizeOf(page)).execute();
      return Promise.all(rows.map((row) => viewCampaign(db, campaignOf(row), ledger.nowMs())));
    },

    async *results(id) {
      const campaign = await readCampaign(db, id);
      const own = db
        .selectFrom("tasks")
        .selectAll()
        .where("campaign_id", "=", id)
        .orderBy("id")
        .limit(RESULTS_PER_PAGE);
      for (let after: string | undefined = ""; after !== undefined; await breathe()) {
        const rows = await own.where("id", ">", after).execute();
        const tasks = rows.map((row) => taskOf(row, campaign));
        yield* await viewTasks(db, tasks, ledger.nowMs());
        after = rows.at(-1)?.id as string | undefined;
      }
    },
  };
}
