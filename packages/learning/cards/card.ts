import { type Learned, median, type Route, sum } from "#core";
import { describeRoute } from "../routes/index.ts";
import { withoutContacts } from "./contacts.ts";
import type { Corrections } from "./corrections.ts";
import { type ErrandKind, topicOf } from "./errands.ts";
import { idOf, type Line, matterOf, needsApproval, priceIn } from "./lines.ts";
import { byRecency, type Claim, type Support, type Tally } from "./tally.ts";
import { type Card, type CardLine, SECTIONS, type Statistics } from "./views.ts";

export const CAMPAIGNS = "campaigns";

/** A card, with what only a briefing or a summary needs of it. */
export interface FullCard {
  card: Card;
  kind: ErrandKind;
  prices: Learned["prices"];
  /** The ids of what they ask for, which are the same on every card. */
  asks: readonly string[];
  struck: readonly string[];
}

export function statisticsOf({
  outcomes,
  durationMs,
  holdMs,
  lastCallAt,
}: Pick<Tally, "outcomes" | "durationMs" | "holdMs" | "lastCallAt">): Statistics {
  const calls = sum(Object.values(outcomes));
  const succeeded = (outcomes.done ?? 0) + (outcomes.connected ?? 0);
  const each = (total: number) => (calls > 0 ? total / calls : null);
  return {
    ...{ calls, succeeded, successRate: each(succeeded), outcomes },
    ...{ meanDurationMs: each(durationMs), meanHoldMs: each(holdMs), lastCallAt: lastCallAt ?? null },
  };
}

export function dollars(value: number): string {
  return `$${Number.isInteger(value) ? value : value.toFixed(2)}`;
}

/** The lines that are worked out from many calls. */
function derivedFrom({ errand, route, prices, recentPrices }: Tally): (Line & Support)[] {
  const usual = median(recentPrices.map(({ value }) => value));
  const lines: (Line & Support)[] = errand ? [{ section: "errand", text: errand.title, calls: 0, evidence: [] }] : [];
  if (route) {
    const { route: way, ...evidence } = route;
    lines.push({ section: "route", text: withoutContacts(describeRoute(way)), calls: 1, evidence: [evidence] });
  }
  if (usual === undefined) return lines;
  const evidence = recentPrices.flatMap(({ value, ...rest }) => (value === usual ? rest : [])).slice(0, 3);
  return [...lines, { section: "price", text: dollars(usual), calls: sum(Object.values(prices)), evidence }];
}

/** A call that got the errand done without a fact, or without the form, shows that it was not needed. */
function opposing(claim: Claim, { claims, outcomes, lastDone }: Tally): Support | undefined {
  if (claim.section === "asks" || claim.section === "form") {
    const isWith = claim.evidence.some(({ callId }) => callId === lastDone?.callId);
    const isKnownWithout = lastDone && !isWith && (claim.done === 0 || byRecency(lastDone, claim.evidence.at(-1)) < 0);
    const calls = (outcomes.done ?? 0) - claim.done;
    return calls > 0 ? { calls, evidence: isKnownWithout ? [lastDone] : [] } : undefined;
  }
  const rivals = Object.values(claims).filter((other) => other !== claim && matterOf(other) === matterOf(claim));
  const sides = [...rivals, claim.denied ?? []].flat();
  const evidence = sides.flatMap((side) => side.evidence).sort(byRecency);
  return sides.length > 0 ? { calls: sum(sides.map(({ calls }) => calls)), evidence: evidence.slice(0, 3) } : undefined;
}

function linesOf(tally: Tally, { added, struck, approved }: Corrections): CardLine[] {
  const claims = Object.values(tally.claims).filter(({ calls }) => calls > 0);
  const taught: (Line & Support & { against?: Support })[] = [
    ...derivedFrom(tally),
    ...claims.map((claim) => ({ ...claim, against: opposing(claim, tally) })),
  ];
  const settled = added.map(matterOf);
  const learned = taught.map(({ section, text, calls, evidence, against }): CardLine => {
    const id = idOf({ section, text });
    // The usual price moves with each call, and would otherwise come back.
    const isStruck = struck.some((other) => other === id || (section === "price" && other.startsWith("price-")));
    const isOverruled = isStruck || settled.includes(matterOf({ section, text }));
    const isOutdated = byRecency(against?.evidence[0], evidence[0]) < 0;
    const waits = needsApproval({ section, text }) && !approved.includes(id);
    const state = isOverruled ? "overruled" : isOutdated ? "outdated" : waits ? "waiting" : "holds";
    return { id, section, text, by: "calls", state, calls, evidence, against };
  });
  const own = added.map((line): CardLine => {
    const { calls = 0, evidence = [] } = learned.find(({ id }) => id === idOf(line)) ?? {};
    return { ...line, id: idOf(line), by: "owner", state: "holds", calls, evidence };
  });
  const order = Object.keys(SECTIONS);
  const lines = [...learned.filter((line) => !own.some(({ id }) => id === line.id)), ...own];
  return lines.sort((a, b) => order.indexOf(a.section) - order.indexOf(b.section));
}

export function holding({ lines }: Pick<Card, "lines">, section: Line["section"]): CardLine[] {
  return lines.filter((line) => line.section === section && line.state === "holds");
}

export function cardOf(
  { id, agent, company, name }: Pick<Card, "id" | "agent" | "company"> & { name: string },
  tally: Tally,
  corrections: Corrections,
): FullCard {
  const lines = linesOf(tally, corrections);
  const only = (section: Line["section"]) => holding({ lines }, section).at(-1);
  const errand = only("errand")?.text ?? tally.errand?.title ?? name.replace(/-[\da-f]{6}$/, "").replaceAll("-", " ");
  const usual = priceIn(only("price")?.text ?? "");
  const prices = Object.entries(usual === undefined ? {} : tally.prices).map(([value, count]) => ({
    value: Number(value),
    count,
  }));
  const values = prices.length > 0 ? prices.map(({ value }) => value) : [usual ?? 0];
  const count = sum(prices.map(({ count }) => count));
  const route: Route | undefined = only("route")?.by === "calls" ? tally.route?.route : undefined;
  return {
    card: {
      ...{ id, agent, company, name: only("name")?.text ?? null, errand, file: `${company ?? CAMPAIGNS}/${name}.md` },
      statistics: statisticsOf(tally),
      prices: usual === undefined ? null : { count, lowest: Math.min(...values), usual, highest: Math.max(...values) },
      route: route ?? null,
      lines,
    },
    kind: tally.errand?.kind ?? topicOf(errand).kind,
    prices,
    asks: holding({ lines }, "asks").map(({ id }) => id),
    struck: corrections.struck,
  };
}
