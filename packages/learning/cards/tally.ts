import type { Route } from "#core";
import type { ErrandKind } from "./errands.ts";
import type { Lesson } from "./lesson.ts";
import { idOf, type Line } from "./lines.ts";
import type { Evidence } from "./views.ts";

const KEPT_EVIDENCE = 3;
const KEPT_CLAIMS = 30;
/** The usual price is the median of this many, so that it follows a change. */
const RECENT_PRICES = 15;
const MAX_DISTINCT_PRICES = 200;

export interface Support {
  calls: number;
  /** Newest first. */
  evidence: Evidence[];
}

export interface Claim extends Line, Support {
  /** How many of its calls got the errand done. */
  done: number;
  denied?: Support;
}

/** The sum of a card's lessons. Its size has a bound, and calls may be added in any order. */
export interface Tally {
  errand?: { kind: ErrandKind; title: string };
  outcomes: Record<string, number>;
  durationMs: number;
  holdMs: number;
  lastCallAt?: string;
  lastDone?: Evidence;
  claims: Record<string, Claim>;
  /** How often each was quoted. */
  prices: Record<string, number>;
  recentPrices: (Evidence & { value: number })[];
  route?: Evidence & { route: Route };
}

export function emptyTally(): Tally {
  return { outcomes: {}, durationMs: 0, holdMs: 0, claims: {}, prices: {}, recentPrices: [] };
}

/** Orders evidence from the newest. What is missing comes last. */
export function byRecency(a: Evidence | undefined, b: Evidence | undefined): number {
  const [first, second] = [a?.startedAt ?? "", b?.startedAt ?? ""];
  return first === second ? (b?.atMs ?? 0) - (a?.atMs ?? 0) : first < second ? 1 : -1;
}

function support(side: Support, evidence: Evidence): void {
  side.calls++;
  side.evidence = [evidence, ...side.evidence].sort(byRecency).slice(0, KEPT_EVIDENCE);
}

/** Too many different prices are rounded until they are few enough. Each still counts. */
function coarsened(prices: Tally["prices"], digits = 4): Tally["prices"] {
  if (digits === 0 || Object.keys(prices).length <= MAX_DISTINCT_PRICES) return prices;
  const rounded: Tally["prices"] = {};
  for (const [value, count] of Object.entries(prices)) {
    const near = Number(Number(value).toPrecision(digits));
    rounded[near] = (rounded[near] ?? 0) + count;
  }
  return coarsened(rounded, digits - 1);
}

function addCall(tally: Tally, { callId, startedAt }: Lesson, call: NonNullable<Lesson["call"]>): void {
  const { topic, title, status, durationMs, holdMs, price, route } = call;
  const end = { callId, startedAt, atMs: durationMs, quote: "" };
  tally.errand ??= { kind: topic.kind, title };
  tally.outcomes[status] = (tally.outcomes[status] ?? 0) + 1;
  tally.durationMs += durationMs;
  tally.holdMs += holdMs;
  if (startedAt > (tally.lastCallAt ?? "")) tally.lastCallAt = startedAt;
  if (status === "done" && byRecency(end, tally.lastDone) <= 0) tally.lastDone = end;
  if (route && startedAt >= (tally.route?.startedAt ?? "")) tally.route = { callId, startedAt, ...route };
  if (!price) return;
  tally.prices[price.value] = (tally.prices[price.value] ?? 0) + 1;
  tally.prices = coarsened(tally.prices);
  tally.recentPrices = [{ callId, startedAt, ...price }, ...tally.recentPrices].sort(byRecency).slice(0, RECENT_PRICES);
}

export function addLesson(tally: Tally, lesson: Lesson): void {
  const { callId, startedAt, claims, call } = lesson;
  if (call) addCall(tally, lesson, call);
  for (const [id, { section, text, atMs, quote, denies }] of new Map(claims.map((claim) => [idOf(claim), claim]))) {
    const isNew = !tally.claims[id];
    const claim = tally.claims[id] ?? { section, text, calls: 0, evidence: [], done: 0 };
    tally.claims[id] = claim;
    if (denies) claim.denied ??= { calls: 0, evidence: [] };
    support((denies && claim.denied) || claim, { callId, startedAt, atMs, quote });
    if (call?.status === "done") claim.done++;
    const others = isNew ? Object.entries(tally.claims).filter(([, other]) => other.section === section) : [];
    others.sort(([, a], [, b]) => byRecency(a.evidence[0], b.evidence[0]));
    for (const [oldest] of others.slice(KEPT_CLAIMS)) delete tally.claims[oldest];
  }
}
