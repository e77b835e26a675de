import { createHash } from "node:crypto";
import type { Agent } from "#agent";
import {
  type CampaignInput,
  type CampaignRow,
  type CampaignView,
  type Desk,
  DeskError,
  type FactsInput,
  factsInput,
  type Page,
  sortFacts,
  type TaskView,
} from "#dialer";
import { DAY_MS } from "#language";
import { type Environment, endpointOf } from "../environment.ts";
import type { Phone } from "./phone.ts";

const PAGE = 1000;
const VERSION = / \(([\da-f]{12})\)$/;

/** Every item of a paged list. */
export async function* everyOne<Item>(
  list: (page: Page) => Promise<Item[]>,
  idOf: (item: Item) => string,
): AsyncIterable<Item> {
  for (let page = await list({ limit: PAGE }); ; ) {
    yield* page;
    const last = page[PAGE - 1];
    if (!last) return;
    page = await list({ limit: PAGE, after: idOf(last) });
  }
}

export function hasLanguageModel({ model, locate }: Agent, env: Environment): boolean {
  return model !== false && endpointOf(model, env, (...path) => locate(["model", ...path])) !== undefined;
}

export interface CampaignRequest extends Omit<CampaignInput, "agent" | "name"> {
  /** Nobody is rung twice under one name, however the list or the settings change between runs. */
  name: string;
  /** Also leaves out those whom another campaign rang with this goal in the last day, or has yet to ring. */
  matchGoal?: boolean;
}

export interface CampaignRun {
  /** Nothing, when every number is left out. */
  campaign: CampaignView | undefined;
  /** It was begun by an earlier run with the same list and settings. */
  isResumed: boolean;
  /** How many rows were left out, because another run has rung their number, or is to ring it. */
  rungBefore: number;
  /** Every row as it stands when it is read, after those that earlier runs under this name have rung. */
  results: AsyncIterable<TaskView>;
}

/** The agent's campaigns that fit, the latest first. */
async function campaignsWhere({ desk, agent }: Phone, fits: (run: CampaignView) => boolean): Promise<CampaignView[]> {
  const runs: CampaignView[] = [];
  for await (const run of everyOne(desk.campaigns.list, ({ id }) => id))
    if (run.agent === agent.name && fits(run)) runs.push(run);
  return runs;
}

const nameOf = (run: CampaignView) => run.name?.replace(VERSION, "");

const isUnfinished = ({ status }: CampaignView) => status === "running" || status === "paused";

async function* resultsOf(desk: Desk, earlier: readonly CampaignView[], current?: CampaignView) {
  for (const { id } of earlier.toReversed()) {
    for await (const task of desk.campaigns.results(id)) if (task.calls.length > 0) yield task;
  }
  if (current) yield* desk.campaigns.results(current.id);
}

export interface Overlap {
  /** The unfinished runs that this one takes the place of. */
  replaced: CampaignView[];
  /** The list's numbers that another run has rung, or is to ring. */
  leftOut: Set<string>;
}

/** What `runCampaign` would do about other runs of this list. It changes nothing. */
export async function overlapOf(
  phone: Phone,
  request: CampaignRequest,
  rows: readonly CampaignRow[],
): Promise<Overlap> {
  const { name, goal, matchGoal } = request;
  const goals = new Map(rows.map((row) => [row.to, (row.goal ?? goal).trim()]));
  const dayAgo = new Date(phone.clock.date().getTime() - DAY_MS).toISOString();
  const isOwn = (run: CampaignView) => nameOf(run) === name;
  const runs = await campaignsWhere(phone, (run) => isOwn(run) || (!!matchGoal && run.goal === goal.trim()));
  const replaced = runs.filter(isOwn).filter(isUnfinished);
  const leftOut = new Set<string>();

  let sharesNumber = false;
  for (const { id } of runs.filter(isOwn)) {
    for await (const { to, calls } of phone.desk.campaigns.results(id)) {
      sharesNumber ||= goals.has(to);
      if (goals.has(to) && calls.length > 0) leftOut.add(to);
    }
  }
  if (!sharesNumber && replaced.some(({ total }) => total > 1))
    throw new DeskError(
      "conflict",
      `An unfinished campaign of other numbers is named ${name}. Give this one a --name.`,
    );

  for (const run of runs.filter((each) => !isOwn(each))) {
    const waiting: string[] = [];
    let hasOthers = false;
    for await (const task of phone.desk.campaigns.results(run.id)) {
      const isListed = goals.get(task.to) === task.goal;
      if (!isListed) hasOthers ||= task.status === "waiting";
      else if (task.calls.some(({ startedAt }) => startedAt > dayAgo)) leftOut.add(task.to);
      else if (task.status === "waiting") waiting.push(task.to);
    }
    // With nobody else left to ring, it is this list under another file name.
    if (waiting.length > 0 && !hasOthers) replaced.push(run);
    else for (const to of waiting) leftOut.add(to);
  }
  return { replaced, leftOut };
}

/** A secret's few digits could be guessed from a hash, so it counts only by its name. */
function versionOf(input: Omit<CampaignInput, "agent">, rows: readonly CampaignRow[]): string {
  const open = ({ facts = {}, secrets = {} }: FactsInput) => {
    const sorted = sortFacts(factsInput.parse({ facts, secrets }));
    return { facts: sorted.facts, secrets: Object.keys(sorted.secrets) };
  };
  const hash = createHash("sha256").update(JSON.stringify({ ...input, ...open(input) }));
  for (const { to, goal, timezone, facts } of rows)
    hash.update(JSON.stringify([to, goal, timezone, sortFacts({ facts, secrets: {} }).facts]));
  return hash.digest("hex").slice(0, 12);
}

/** Starts a campaign, or carries on with it. After a change it replaces the earlier run, less those already rung. */
export async function runCampaign(
  phone: Phone,
  request: CampaignRequest,
  rows: readonly CampaignRow[],
): Promise<CampaignRun> {
  const { name, matchGoal: _, ...input } = request;
  const agent = phone.agent.name;
  const version = versionOf(input, rows);
  const runs = await campaignsWhere(phone, (run) => nameOf(run) === name);
  const [latest] = runs;

  if (latest && VERSION.exec(latest.name ?? "")?.[1] === version && latest.status !== "canceled") {
    const campaign =
      latest.status === "finished" ? latest : await phone.dial(({ campaigns }) => campaigns.resume(latest.id));
    const results = resultsOf(phone.desk, runs.slice(1), campaign);
    return { campaign, isResumed: true, rungBefore: rows.length - campaign.total, results };
  }

  const planned = await overlapOf(phone, request, rows);
  for (const { id } of planned.replaced) await phone.desk.campaigns.cancel(id);
  // A server may have rung more of them meanwhile.
  const { leftOut } = planned.replaced.length > 0 ? await overlapOf(phone, request, rows) : planned;
  const fresh = rows.filter(({ to }) => !leftOut.has(to));
  // Of two runs that start together, the second gets the first one's campaign, or a conflict.
  const idempotencyKey = createHash("sha256")
    .update(JSON.stringify([agent, name, latest?.id]))
    .digest("hex");
  const create = ({ campaigns }: Desk) =>
    campaigns.create({ ...input, agent, name: `${name} (${version})` }, fresh, { idempotencyKey });
  const campaign = fresh.length > 0 ? await phone.dial(create) : undefined;
  return { campaign, isResumed: false, rungBefore: leftOut.size, results: resultsOf(phone.desk, runs, campaign) };
}
