import { median } from "#core";
import { type FullCard, holding, statisticsOf } from "./card.ts";
import { type ErrandKind, titleOf } from "./errands.ts";
import { idOf } from "./lines.ts";
import type { Card, CardSummary, Statistics } from "./views.ts";

/** What companies share is told in these words only, and never in one company's. */
const COMMON_ASKS = [
  "account number",
  "address",
  "booking reference",
  "date of birth",
  "email",
  "last four digits of the card",
  "member number",
  "name",
  "order number",
  "phone number",
  "policy number",
  "zip code",
];
/** With fewer, one company could set the median. */
const MIN_COMPANIES = 3;

function together(cards: readonly Card[]): Statistics {
  const sum = { outcomes: {} as Statistics["outcomes"], durationMs: 0, holdMs: 0, lastCallAt: "" };
  for (const { calls, outcomes, meanDurationMs, meanHoldMs, lastCallAt } of cards.map((card) => card.statistics)) {
    for (const [status, count] of Object.entries(outcomes)) sum.outcomes[status] = (sum.outcomes[status] ?? 0) + count;
    sum.durationMs += calls * (meanDurationMs ?? 0);
    sum.holdMs += calls * (meanHoldMs ?? 0);
    if (lastCallAt && lastCallAt > sum.lastCallAt) sum.lastCallAt = lastCallAt;
  }
  return statisticsOf({ ...sum, lastCallAt: sum.lastCallAt || undefined });
}

function summaryOf(cards: readonly Card[]) {
  const listed = cards.map(({ id, company, errand, statistics }) => ({ id, company, errand, statistics }));
  return { agent: cards[0]?.agent ?? "", statistics: together(cards), cards: listed };
}

function groupsOf<Key>(all: readonly FullCard[], keyOf: (card: FullCard) => Key): Map<Key, FullCard[]> {
  const groups = new Map<Key, FullCard[]>();
  for (const each of all.filter(({ card }) => card.company)) {
    const group = groups.get(keyOf(each)) ?? [];
    group.push(each);
    groups.set(keyOf(each), group);
  }
  return groups;
}

const companyFile = (company: string | null) => `${company}/summary.md`;
const errandFile = (kind: ErrandKind) => `errands/${kind}.md`;

export function summaryFilesOf({ card, kind }: FullCard): string[] {
  return card.company ? [companyFile(card.company), errandFile(kind)] : [];
}

export function companySummary(company: string, all: readonly FullCard[]): CardSummary {
  const cards = all.flatMap(({ card }) => (card.company === company ? card : []));
  const asks = [...new Map(cards.flatMap((card) => holding(card, "asks")).map(({ id, text }) => [id, text])).values()];
  return { ...summaryOf(cards), of: "company", title: company, file: companyFile(company), prices: null, asks };
}

/** Each company has one vote, however often it was called. */
export function errandSummary(kind: ErrandKind, all: readonly FullCard[]): CardSummary {
  const groups = groupsOf(
    all.filter((each) => each.kind === kind),
    ({ card }) => card.company,
  );
  const companies = [...groups.values()].map((group) => group.map(({ card }) => card));
  const votes = [...groups.values()].map((group) => group.flatMap(({ asks }) => asks));
  const needed = Math.max(2, companies.length / 2);
  const asks = COMMON_ASKS.filter((text) => {
    const id = idOf({ section: "asks", text });
    return votes.filter((asked) => asked.includes(id)).length >= needed;
  });
  const usuals = companies.flatMap((cards) => median(cards.flatMap(({ prices }) => prices?.usual ?? [])) ?? []);
  // The highest and the lowest are each one company's word.
  const middle = usuals.sort((a, b) => a - b).slice(1, -1);
  const [lowest = 0, usual = 0, highest = 0] = [middle[0], median(middle), middle.at(-1)];
  return {
    ...summaryOf(companies.flat()),
    ...{ of: "errand", title: titleOf({ kind, object: [] }, () => true), file: errandFile(kind), asks },
    prices: usuals.length >= MIN_COMPANIES ? { count: usuals.length, lowest, usual, highest } : null,
  };
}

/** The summaries that stand above some of the cards. */
export function summariesOf(all: readonly FullCard[], some = all): CardSummary[] {
  const wanted = new Set(some.flatMap(summaryFilesOf));
  const companies = [...groupsOf(all, ({ card }) => card.company ?? "")];
  const kinds = [...groupsOf(all, ({ kind }) => kind)];
  return [
    ...companies.flatMap(([company, cards]) =>
      wanted.has(companyFile(company)) ? companySummary(company, cards) : [],
    ),
    ...kinds.flatMap(([kind, cards]) => (wanted.has(errandFile(kind)) ? errandSummary(kind, cards) : [])),
  ];
}
