import { plainWords, sayList, sayValue, type Value } from "#language";
import type { Limit } from "../errand.ts";
import { spokenName } from "./facts.ts";
import { contractIn, type Exchange, kindOf, statedIn, sumsIn } from "./terms.ts";

/** The offer on the table, as code reads it from the far end's own words and holds it against the limits. */
export type Offer = { terms: Record<string, Value> } & (
  | { standing: "within" }
  | { standing: "unstated" | "outside"; term: string }
);

const NEW_OFFER =
  /\b(?:(?:can|could) (?:also )?(?:offer|do|give)|how about|what about|instead|actually|another|other option)\b/;
const PROPOSES =
  /\b(?:would|will|do|does) (?:you|they|he|she|that|it|this|your client) (?:still )?(?:like|want|accept|agree|confirm|take|work|suit|be (?:ok|okay|all right|acceptable))\b|\b(?:shall|should|can|may) (?:i|we) (?:go ahead|proceed|apply|sign|switch|book|put|set|add|process)\b|\bhow (?:does that sound|about)\b|\b(?:is|are) (?:that|this|you|they) (?:ok|okay|all right|acceptable|interested|happy)\b|\b(?:a deal|sound good|interested|say yes|say i accept)\b/;

/** Whether the words ask for agreement. */
export function proposes(text: string): boolean {
  return PROPOSES.test(plainWords(text));
}

/** A contract, a fee or a price that comes up, and that the task says nothing about, is not allowed. */
function withImplied(limits: Record<string, Limit>, talk: readonly Exchange[]): Record<string, Limit> {
  const kinds = Object.keys(limits).map(kindOf);
  const sums = talk.flatMap(({ said }) => sumsIn(said, false)).filter(({ value }) => value > 0);
  const raised = {
    contract: talk.some(({ said }) => contractIn(said)),
    fee: sums.some(({ kind }) => kind === "fee"),
    price: sums.some(({ kind }) => kind === "price") && !kinds.includes("saving"),
  };
  const implied = (["fee", "contract", "price"] as const).filter((kind) => raised[kind] && !kinds.includes(kind));
  return { ...limits, ...Object.fromEntries(implied.map((kind) => [kind, { max: 0 }])) };
}

/** A value in the form that its limit has: a contract may be limited in months, in years, or to none. */
function inFormOf(limit: Limit, name: string, value: Value): Value {
  if (kindOf(name) === "other" || typeof value !== "number") return value;
  const [wanted] = "equals" in limit ? [limit.equals] : "oneOf" in limit ? limit.oneOf : [0];
  if (typeof wanted === "boolean") return /^no\b/.test(spokenName(name)) ? value === 0 : value > 0;
  if (typeof wanted === "string" && value === 0 && /^(?:no|none|month.to.month)\b/i.test(wanted)) return wanted;
  if (value === Infinity) return true;
  return kindOf(name) === "contract" && /\byears?\b/.test(spokenName(name)) ? value / 12 : value;
}

export const isSameValue = (a: unknown, b: unknown) => String(a).toLowerCase() === String(b).toLowerCase();

function isWithin(limit: Limit, value: Value): boolean {
  if ("max" in limit && !(typeof value === "number" && value <= limit.max)) return false;
  if ("min" in limit && !(typeof value === "number" && value >= limit.min)) return false;
  if ("equals" in limit) return isSameValue(value, limit.equals);
  return !("oneOf" in limit) || limit.oneOf.some((option) => isSameValue(value, option));
}

/** When a term changes, the others must be stated again: "no contract" said of one price does not hold for the next. */
export function offerIn(talk: readonly Exchange[], given: Record<string, Limit>): Offer {
  const limits = withImplied(given, talk);
  let terms: Record<string, Value> = {};
  for (const exchange of talk) {
    const stated = Object.entries(limits).flatMap(([name, limit]) => {
      const values = statedIn(exchange, name, limits).map((value) => inFormOf(limit, name, value));
      // Of "$79, and $109 after a year", the worse counts.
      const value = values.find((each) => !isWithin(limit, each)) ?? values.at(-1);
      return value === undefined ? [] : [[name, value] as const];
    });
    const givesLength = (name: string, value: Value) => terms[name] === true && Number(value) > 0;
    const changes = stated.some(([name, value]) => (terms[name] ?? value) !== value && !givesLength(name, value));
    const isNew =
      changes || (NEW_OFFER.test(plainWords(exchange.said)) && (stated.length > 0 || proposes(exchange.said)));
    terms = { ...(isNew ? {} : terms), ...Object.fromEntries(stated) };
  }
  const entries = Object.entries(limits);
  const isOpen = ([name, limit]: [string, Limit]) =>
    terms[name] === undefined || (terms[name] === true && "max" in limit && limit.max > 0);
  const outside = entries.find((entry) => !isOpen(entry) && !isWithin(entry[1], terms[entry[0]] ?? ""));
  if (outside) return { standing: "outside", term: outside[0], terms };
  const open = entries.find(isOpen);
  return open ? { standing: "unstated", term: open[0], terms } : { standing: "within", terms };
}

function sayTerm(name: string, value: Value): string {
  const kind = kindOf(name);
  const label = spokenName(name).replace(/^(?:max|min|maximum|minimum|no) /, "");
  if (kind === "other") return typeof value === "boolean" ? `${value ? "" : "no "}${label}` : `${label} ${value}`;
  const isNone =
    typeof value === "boolean" ? value === /^no\b/.test(spokenName(name)) : !/^[\d.]*[1-9]/.test(String(value));
  if (isNone) return `no ${kind === "saving" ? label : kind}`;
  if (value === true || value === false) return `a ${kind}`;
  if (kind === "contract") return `a ${value}-${/\byears?\b/.test(label) ? "year" : "month"} contract`;
  return `a ${label} of ${typeof value === "number" ? sayValue(value, "money") : `$${value}`}`;
}

export function sayTerms(terms: Record<string, Value>): string {
  return sayList(
    Object.entries(terms).map(([name, value]) => sayTerm(name, value)),
    "and",
  );
}
