import { createHash } from "node:crypto";
import type { Agent } from "#agent";
import {
  type CampaignInput,
  type CampaignRow,
  type CampaignView,
  type Desk,
  type FactsInput,
  factsInput,
  type Page,
  sortFacts,
  type TaskView,
} from "#dialer";
import { type Environment, endpointOf } from "../environment.ts";
import type { Phone } from "./phone.ts";

const PAGE = 1000;
const DAY_MS = 24 * 3_600_000;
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
  /** Also leaves out those whom another campaign rang with this goal in the last day: a list may have been renamed. */
  matchGoal?: boolean;
}

export interface CampaignRun {
  /** Nothing, when earlier runs have rung every number. */
  campaign: CampaignView | undefined;
  /** It was begun by an earlier run with the same list and settings. */
  isResumed: boolean;
  /** How many rows were left out, because an earlier run has rung their number. */
  rungBefore: number;
  /** Every row as it stands, after those that earlier runs have rung. */
  results(): AsyncIterable<TaskView>;
}

/** The agent's campaigns that fit, the latest first. */
async function campaignsWhere({ desk, agent }: Phone, fits: (run: CampaignView) => boolean): Promise<CampaignView[]> {
  const runs: CampaignView[] = [];
  for await (const run of everyOne(desk.campaigns.list, ({ id }) => id))
    if (run.agent === agent.name && fits(run)) runs.push(run);
  return runs;
}

const nameOf = (run: CampaignView) => run.name?.replace(VERSION, "");

async function* rungIn(desk: Desk, runs: readonly CampaignView[]): AsyncIterable<TaskView> {
  for (const { id } of runs.toReversed()) {
    for await (const task of desk.campaigns.results(id)) if (task.calls.length > 0) yield task;
  }
}

/** The numbers that `runCampaign` would leave out. */
export async function rungBefore(phone: Phone, { name, goal, matchGoal }: CampaignRequest): Promise<Set<string>> {
  const numbers = new Set<string>();
  const dayAgo = new Date(phone.clock.date().getTime() - DAY_MS).toISOString();
  for (const run of await campaignsWhere(phone, (run) => nameOf(run) === name || (!!matchGoal && run.goal === goal))) {
    for await (const { to, calls } of rungIn(phone.desk, [run]))
      if (nameOf(run) === name || calls.some(({ startedAt }) => startedAt > dayAgo)) numbers.add(to);
  }
  return numbers;
}

/** A secret's few digits could be guessed from a hash, so it counts only by its name. */
function versionOf(input: Omit<CampaignInput, "agent">, rows: readonly CampaignRow[]): string {
  const open = ({ facts = {}, secrets = {} }: FactsInput) => {
    const sorted = sortFacts(factsInput.parse({ facts, secrets }));
    return { facts: sorted.facts, secrets: Object.keys(sorted.secrets) };
  };
  const hash = createHash("sha256").update(JSON.stringify({ ...input, ...open(input) }));
  for (const { to, timezone, facts } of rows)
    hash.update(JSON.stringify([to, timezone, sortFacts({ facts, secrets: {} }).facts]));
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
  const resultsOf = (earlier: readonly CampaignView[], current?: CampaignView) =>
    async function* () {
      yield* rungIn(phone.desk, earlier);
      if (current) yield* phone.desk.campaigns.results(current.id);
    };

  if (latest && VERSION.exec(latest.name ?? "")?.[1] === version && latest.status !== "canceled") {
    const campaign =
      latest.status === "finished" ? latest : await phone.dial(({ campaigns }) => campaigns.resume(latest.id));
    const results = resultsOf(runs.slice(1), campaign);
    return { campaign, isResumed: true, rungBefore: rows.length - campaign.total, results };
  }

  for (const { id, status } of runs)
    if (status === "running" || status === "paused") await phone.desk.campaigns.cancel(id);
  const rung = await rungBefore(phone, request);
  const fresh = rows.filter(({ to }) => !rung.has(to));
  // Of two runs that start together, the second gets the first one's campaign, or a conflict.
  const idempotencyKey = createHash("sha256")
    .update(JSON.stringify([agent, name, latest?.id]))
    .digest("hex");
  const create = ({ campaigns }: Desk) =>
    campaigns.create({ ...input, agent, name: `${name} (${version})` }, fresh, { idempotencyKey });
  const campaign = fresh.length > 0 ? await phone.dial(create) : undefined;
  return { campaign, isResumed: false, rungBefore: rows.length - fresh.length, results: resultsOf(runs, campaign) };
}
