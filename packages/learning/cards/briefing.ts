import { type Errand, factFor, type Likeness, mentions } from "#core";
import { sayList } from "#language";
import { dollars, type FullCard, holding } from "./card.ts";
import { offerIn } from "./lines.ts";
import { sayPrices, sayStatistics } from "./markdown.ts";
import { factsOf } from "./observing/asks.ts";
import { groupsOf } from "./observing/offers.ts";
import { companySummary, errandSummary } from "./summaries.ts";

export type Intent = Pick<Errand, "goal" | "facts" | "secrets" | "onBehalfOf">;

/** What is known before a call: for its owner, and under `errand` for the call itself. */
export interface Advice {
  briefing: { cardId: string | null; missing: string[]; form: string | null; notes: string[]; waiting: number };
  errand: Pick<Errand, "learned" | "route">;
}

/** What was seen for others is never stretched to cover this customer. */
function sayOffers(texts: readonly string[], intent: Intent): string[] {
  const offers = texts.map(offerIn);
  const who = (isGiven: boolean) =>
    sayList(
      offers.flatMap((offer) => (offer.isGiven === isGiven ? offer.group : [])),
      "and",
    );
  const own = groupsOf(intent);
  const met = offers.filter(({ group }) => own.some((each) => mentions(each, group)));
  const fitting = met.find(({ isGiven }) => isGiven) ?? (met.length === own.length ? met[0] : undefined);
  const standing = fitting
    ? `This customer (${fitting.group}) is like those who were ${fitting.isGiven ? "given it. Ask for it" : "refused. Do not count on it"}.`
    : `It is not known whether this customer${own.length > 0 ? ` (${own.join(", ")})` : ""} gets it. Ask, and promise nothing.`;
  const seen = [
    who(true) && `A discount was given to: ${who(true)}.`,
    who(false) && `A discount was refused to: ${who(false)}.`,
  ];
  return offers.length > 0 ? [[...seen, standing].filter(Boolean).join(" ")] : [];
}

async function lacking(asks: readonly string[], intent: Intent, likeness: Likeness): Promise<string[]> {
  const facts = factsOf(intent);
  const values = await Promise.all(asks.map((ask) => factFor(ask, facts, likeness)));
  return asks.filter((ask, index) => values[index] === undefined && !facts.some(([name]) => name === ask));
}

export async function adviceFrom({ card, prices }: FullCard, intent: Intent, likeness: Likeness): Promise<Advice> {
  const texts = (section: Parameters<typeof holding>[1]) => holding(card, section).map(({ text }) => text);
  const labelled = (label: string, items: readonly string[]) =>
    items.length > 0 ? [`${label}: ${items.join("; ")}`] : [];
  const ways = [...labelled("Links", texts("links")), ...labelled("Other numbers", texts("numbers"))];
  const form = texts("form").at(-1);
  const notes = [
    ...(card.statistics.calls > 0 ? [sayStatistics(card.statistics)] : []),
    ...labelled("They ask for", texts("asks")),
    ...labelled("Menu", texts("route")),
    ...labelled("Steps", texts("steps")),
    ...labelled("Rules", texts("rules")),
    ...sayOffers(texts("offers"), intent),
    ...(card.prices
      ? [
          `The usual price is ${dollars(card.prices.usual)}.${card.prices.count > 0 ? ` ${sayPrices(card.prices)}` : ""}`,
        ]
      : []),
    ...(form ? [] : ways),
    ...labelled("Notes", texts("notes")),
  ];
  return {
    briefing: {
      cardId: card.id,
      missing: await lacking(texts("asks"), intent, likeness),
      form: form ? [form, ...ways].join(" ") : null,
      notes,
      waiting: card.lines.filter(({ state }) => state === "waiting").length,
    },
    errand: { learned: { notes, prices, usualPrice: card.prices?.usual }, route: card.route ?? undefined },
  };
}

/** With no card for this errand, other errands and other companies give a hint, which holds up no call. */
export function adviceAbove(all: readonly FullCard[], company: string, kind: FullCard["kind"]): Advice | undefined {
  const own = companySummary(company, all).asks;
  const asks = own.length > 0 ? own : errandSummary(kind, all).asks;
  const source = own.length > 0 ? "For other errands they have asked" : "For this kind of errand most companies ask";
  if (asks.length === 0) return undefined;
  const notes = [`${source} for: ${asks.join("; ")}`];
  return {
    briefing: { cardId: null, missing: [], form: null, notes, waiting: 0 },
    errand: { learned: { notes, prices: [] } },
  };
}
