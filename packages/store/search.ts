import { setImmediate as breathe } from "node:timers/promises";
import { sql } from "kysely";
import type { Outcome } from "#core";
import { type CallSummary, SUMMARY, summaryOf } from "./calls.ts";
import type { Db } from "./database.ts";
import { plain } from "./plain.ts";
import { previewOf, termsOf } from "./words.ts";

/** Live calls' logs wait for SQLite's one connection, so one query looks at only as many calls as take a few milliseconds. */
const CALLS_PER_QUERY = 2000;
/** The far end's first words are within this much of a transcript. */
const OPENING_CHARACTERS = 1500;
/** Chinese, Japanese and Thai put no space before a word. */
const UNSPACED = /^[\d\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export interface CallQuery {
  /** Starts of words and "whole phrases", all of which were said; or a number, or a call's id. */
  q?: string;
  /** Any part of either side's number. */
  number?: string;
  agent?: string;
  outcome?: Outcome;
  direction?: CallSummary["direction"];
  live?: boolean;
  /** ISO 8601, in UTC. `until` is the first moment that is left out. */
  since?: string;
  until?: string;
  taskId?: string;
  campaignId?: string;
  /** The id of the last call of the page before. */
  after?: string;
  limit: number;
}

export type FoundCall = CallSummary & { preview: string };

type Place = Pick<CallSummary, "startedAt" | "id">;

/** Written as a comparison of rows, a range looks wide to PostgreSQL, which then reads the whole table. */
const before = ({ startedAt, id }: Place) =>
  sql<boolean>`(started_at <= ${startedAt} and (started_at < ${startedAt} or id < ${id}))`;
const from = ({ startedAt, id }: Place) =>
  sql<boolean>`(started_at >= ${startedAt} and (started_at > ${startedAt} or id >= ${id}))`;

/** A national number's leading zero is no part of the international one. */
function hasNumber(written: string) {
  const digits = written.normalize("NFKC").replace(/\(0\)|\D/g, "");
  const pattern = `%${digits.replace(/^0+(?=\d{7})/, "")}%`;
  return digits ? sql<boolean>`(from_number like ${pattern} or to_number like ${pattern})` : sql<boolean>`1 = 0`;
}

function hasWords(q: string) {
  const all = termsOf(q).map((term) => sql`words like ${`%${UNSPACED.test(term) ? "" : " "}${term}%`}`);
  const ways = [
    sql`id = ${plain(q)}`,
    ...(all.length > 0 ? [sql.join(all, sql` and `)] : []),
    ...(/\p{L}/u.test(q) ? [] : [hasNumber(q)]),
  ];
  return sql<boolean>`(${sql.join(ways, sql` or `)})`;
}

function conditionsOf({ q, number, agent, outcome, direction, live, taskId, campaignId }: CallQuery) {
  const equal = Object.entries({ agent, outcome, direction, task_id: taskId, campaign_id: campaignId });
  const isLive = sql<boolean>`(outcome is null and server_id is not null)`;
  return [
    ...equal.flatMap(([column, value]) => (value ? sql<boolean>`${sql.ref(column)} = ${plain(value)}` : [])),
    ...(live === undefined ? [] : [live ? isLive : sql<boolean>`not ${isLive}`]),
    ...(number ? [hasNumber(number)] : []),
    ...(q ? [hasWords(q)] : []),
  ];
}

export async function withPreviews(db: Db, calls: readonly CallSummary[], term?: string): Promise<FoundCall[]> {
  if (calls.length === 0) return [];
  const said = term === undefined ? sql<string>`substr(said, 1, ${sql.lit(OPENING_CHARACTERS)})` : sql<string>`said`;
  const ids = calls.map(({ id }) => id);
  const rows = await db
    .selectFrom("transcripts")
    .select(["call_id", said.as("said")])
    .where("call_id", "in", ids)
    .execute();
  const previews = new Map(rows.map((row) => [row.call_id, previewOf(row.said, term)]));
  return calls.map((call) => ({ ...call, preview: previews.get(call.id) ?? "" }));
}

/** The latest first. */
export async function findCalls(db: Db, query: CallQuery): Promise<FoundCall[]> {
  const { since = "", until, after, limit, live, taskId } = query;
  const q = query.q?.trim();
  const conditions = conditionsOf({ ...query, q });
  const hasIndex = live || taskId || conditions.length === 0;
  const place = ["started_at as startedAt", "id"] as const;
  const calls = db.selectFrom("calls").orderBy("started_at", "desc").orderBy("id", "desc");
  const earliest = { startedAt: since, id: "" };
  let start: Place | undefined = until ? { startedAt: until, id: "" } : undefined;
  if (after !== undefined) {
    const last = await calls.select(place).where("id", "=", plain(after)).executeTakeFirst();
    if (!last) return [];
    if (!until || last.startedAt < until) start = last;
  }

  const found: FoundCall[] = [];
  do {
    const earlier = start ? calls.where(before(start)) : calls;
    const slice = earlier.where(from(earliest)).select(place).offset(CALLS_PER_QUERY).limit(1);
    const end: Place | undefined = hasIndex ? undefined : await slice.executeTakeFirst();
    const rows = await earlier
      .where(({ and }) => and([from(end ?? earliest), ...conditions]))
      .select(SUMMARY)
      .limit(Math.min(limit - found.length, CALLS_PER_QUERY))
      .execute();
    found.push(...(await withPreviews(db, rows.map(summaryOf), termsOf(q ?? "")[0])));
    start = rows.length === CALLS_PER_QUERY ? rows.at(-1) : end;
    await breathe();
  } while (start && found.length < limit);
  return found;
}
