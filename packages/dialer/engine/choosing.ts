import type { Placement } from "#core";
import { newId } from "#store";
import { because, isForbidden, pauseFor, saveTask } from "../ledger/changes.ts";
import type { Entry, Ledger } from "../ledger/ledger.ts";
import { type Attempt, type Campaign, campaignOf, openAttempts, type Task, taskOf } from "../ledger/records.ts";
import { openAll } from "../ledger/secrets.ts";
import type { DialPolicy } from "../ports.ts";
import { FIND_AFTER_MS } from "./reviewing.ts";

const RING_MS = 30_000;
const LIMIT_MS = { errand: 2 * 3_600_000, campaign: 30 * 60_000 };
/** Requests reach the carrier a little unevenly, and it would queue those that came too close together. */
const PACE_MARGIN = 1.05;
/** How many tasks of one queue are looked at under one lock, and the rest that other work then gets. */
const LOOK_AHEAD = 20;
const REST_MS = 10;
const ENGAGED_MS = { errand: 2000, campaign: 60_000 };

export interface Station {
  serverId: string;
  callsPerSecond: number;
  maxCalls: number;
  /** The calls that it has taken. */
  busy(): number;
  /** The ids of the only tasks and campaigns that it may dial. */
  only?: readonly string[];
}

export interface Choice {
  placement?: Placement;
  /** When to look again. Without it, there is nothing to do. */
  waitMs?: number;
  /** This server's attempts that have not been answered. */
  ringing: number;
}

type Open = Pick<Attempt, "campaign_id" | "to_number" | "carrier_id">;

/** Ahead of a campaign's fresh rows come those that are due again, so that a call back is on time. */
async function dueTasks(
  { db, nowMs }: Entry,
  { policies, keys }: Ledger,
  { only }: Station,
  campaign?: Campaign,
): Promise<Task[]> {
  const due = db.selectFrom("tasks").selectAll().where("due_ms", "<=", nowMs).limit(LOOK_AHEAD);
  const agents = policies.map(({ agent }) => agent);
  const query = campaign
    ? due.where("campaign_id", "=", campaign.id).orderBy("due_ms", "desc").orderBy("id")
    : due
        .where("campaign_id", "is", null)
        .where("agent", "in", agents)
        .$if(only !== undefined, (query) => query.where("id", "in", ["", ...(only ?? [])]))
        // A task whose secrets only another server can open is left to that server.
        .where((where) =>
          where.or([
            where("public_key", "is", null),
            where("public_key", "=", keys.publicKey),
            where("public_key", "not in", db.selectFrom("servers").select("public_key")),
          ]),
        )
        .orderBy("due_ms");
  return (await query.execute()).map((row) => taskOf(row, campaign));
}

/** Why a task cannot be dialled now, as the change to make to it. */
async function obstacleTo(entry: Entry, task: Task, policy: DialPolicy, open: readonly Open[]) {
  const { nowMs } = entry;
  const { to, campaignId, brief } = task;
  const verdict = policy.check(to, brief.from);
  if ("problem" in verdict) return because(task, "blocked", verdict.problem);
  if (await isForbidden(entry, to)) return because(task, "blocked", `${to} is on the do-not-call list.`);
  const opensMs = policy.opensAt({ to, timezone: brief.timezone, inCampaign: campaignId !== null }, new Date(nowMs));
  if (opensMs.getTime() > nowMs) return because(task, "waiting", "Waiting for the callee's hours.", opensMs.getTime());
  // A person takes one call at a time. A company takes many, but two that the carrier has not confirmed look alike.
  const isEngaged = open.some((other) => other.to_number === to && (campaignId || !other.carrier_id));
  return isEngaged ? { dueMs: nowMs + ENGAGED_MS[campaignId ? "campaign" : "errand"] } : undefined;
}

async function askForSecrets(entry: Entry, task: Task, missing: string[]): Promise<void> {
  if (task.campaignId) {
    const reason = "Its secrets cannot be opened. Give every server the SEALINE_SECRET_KEY that it was loaded with.";
    return pauseFor(entry, task.campaignId, reason);
  }
  const summary = "Its secrets are no longer held. Supply them again. SEALINE_SECRET_KEY keeps them across a restart.";
  await saveTask(entry, task, { status: "needs_info", progress: { ...task.progress, summary, missing } });
}

async function begin(entry: Entry, task: Task, station: Station): Promise<Placement> {
  const { db, nowMs } = entry;
  const { id, campaignId, to, brief } = task;
  const attemptId = newId(nowMs);
  await db
    .insertInto("attempts")
    .values({
      ...{ id: attemptId, task_id: id, campaign_id: campaignId, server_id: station.serverId },
      ...{ from_number: brief.from, to_number: to, started_ms: nowMs, check_ms: nowMs + FIND_AFTER_MS },
      inbound: 0,
      hang_up: 0,
    })
    .execute();
  await saveTask(entry, task, because(task, "calling", ""));
  if (campaignId) await db.updateTable("campaigns").set({ active_ms: nowMs }).where("id", "=", campaignId).execute();
  const pace = { next_ms: nowMs + gapMs(station) };
  await db.updateTable("pace").set(pace).execute();
  return { attemptId, from: brief.from, to, ringMs: RING_MS, limitMs: LIMIT_MS[campaignId ? "campaign" : "errand"] };
}

function gapMs({ callsPerSecond }: Station): number {
  return (PACE_MARGIN * 1000) / callsPerSecond;
}

/** Picks the next task and records its attempt. One-off tasks come first, and campaigns take turns. */
export async function choose(entry: Entry, ledger: Ledger, station: Station): Promise<Choice> {
  const { db, nowMs, nextSlotMs } = entry;
  const open = await openAttempts(db)
    .select(["campaign_id", "to_number", "carrier_id", "server_id", "call_id"])
    .execute();
  const ringing = open.filter((each) => each.server_id === station.serverId && !each.call_id).length;
  const room = station.maxCalls - station.busy() - ringing;
  if (room <= 0) return { ringing };
  if (nextSlotMs > nowMs) return { ringing, waitMs: nextSlotMs - nowMs };

  // Campaigns leave a fifth of a server to one-off tasks and to callers.
  const keptFree = station.maxCalls > 1 ? Math.max(1, Math.floor(station.maxCalls / 5)) : 0;
  const running = db.selectFrom("campaigns").selectAll().where("status", "=", "running").orderBy("active_ms");
  const campaigns = (room > keptFree ? await running.execute() : [])
    .filter(({ id }) => station.only?.includes(id) ?? true)
    .map(campaignOf)
    .filter(({ agent }) => ledger.policies.some((policy) => policy.agent === agent))
    .filter(({ id, brief }) => open.filter((each) => each.campaign_id === id).length < brief.maxLiveCalls);

  let hasMore = false;
  for (const campaign of [undefined, ...campaigns]) {
    const due = await dueTasks(entry, ledger, station, campaign);
    hasMore ||= due.length === LOOK_AHEAD;
    for (const task of due) {
      const policy = ledger.policies.find(({ agent }) => agent === task.agent) as DialPolicy;
      const obstacle = await obstacleTo(entry, task, policy, open);
      if (obstacle) {
        await saveTask(entry, task, obstacle);
        continue;
      }
      const opened = openAll(ledger.keys, task.secrets);
      const missing = Object.keys(task.secrets).filter((name) => !Object.hasOwn(opened, name));
      if (missing.length === 0)
        return { placement: await begin(entry, task, station), ringing: ringing + 1, waitMs: gapMs(station) };
      await askForSecrets(entry, task, missing);
      if (campaign) break;
    }
  }
  return { ringing, waitMs: hasMore ? REST_MS : undefined };
}
