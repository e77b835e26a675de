import { ANY_DAY, findValues, plainWords, sentences, type Value, type ValueSpec } from "#language";
import type { Limit } from "../errand.ts";
import { keywordsOf, spokenName } from "./facts.ts";

/** One turn of a person's, with what the agent had said before it. */
export interface Exchange {
  asked: string;
  said: string;
}

export type TermKind = "price" | "fee" | "saving" | "contract" | "other";

const KINDS: readonly (readonly [TermKind, RegExp])[] = [
  ["fee", /\b(?:fees?|deposit|surcharge)\b/],
  ["saving", /\b(?:discount|savings?|credit|refund|compensation)\b/],
  [
    "price",
    /\b(?:price|cost|bill|rate|amount|monthly|total|payment|premium|rent|budget|quote|charge|fare|dollars|usd)\b/,
  ],
  ["contract", /\b(?:contract|commitment|term|lock in)\b/],
];

/** What a limit is about, from its name. */
export function kindOf(name: string): TermKind {
  return KINDS.find(([, pattern]) => pattern.test(spokenName(name)))?.[0] ?? "other";
}

const valuesIn = (text: string, spec: ValueSpec, asked: boolean) => findValues(text, spec, { today: ANY_DAY, asked });

const PAST =
  /\b(?:currently|right now|at the moment|current \w+|you(?:'re| are) paying|you pay|instead of|rather than|from|was|were|balance)(?: \w+){0,3}$|\byou(?:'re| are) (?:\w+ )?on(?: \w+){1,5}$|\byour (?:last |monthly )?(?:bill|plan|rate) is$/;
const SAVING = {
  before: /\b(?:sav(?:e|es|ing|ings)|discount|credit|refund|by)(?: \w+){0,2}$/,
  after: /^(?:a month |per month )?(?:off|discount|less|cheaper|savings?|credit|refund)\b/,
};
const FEE = {
  before: /\b(?:plus|additional|extra|fee|deposit)(?: \w+){0,2}$/,
  after: /^(?:(?!with|and|no|without)\w+ ){0,3}(?:fee|charge|deposit|extra|surcharge|more)\b/,
};
const NO_FEE = /\b(?:no|without (?:a|any)|waive the|waiving the) (?:\w+ ){0,2}(?:fees?|deposit)\b/;
const MONTHLY = /^(?:(?:a|per|each|every) month|monthly)\b/;
/** A price for each of these is not the price that a limit means, unless the limit says so. */
const OTHER_UNIT =
  /^(?:a month |per month )?(?:a|an|per|each|every) (?:other |two )?(hour|day|night|week|line|person|device)/;
const CANNOT = /\b(?:can't|cannot|can not|unable|not able|won't|not available|not possible|no way|couldn't)\b/;

/** The sums that the words put forward. What is paid at present is not one. */
export function sumsIn(text: string, asked: boolean): { kind: TermKind; value: number; unit?: string }[] {
  return sentences(text).flatMap((sentence) => {
    // One at a time, because a list of values leaves out those that look corrected.
    const clauses = sentence.split(/,\s|\s(?=(?:but|then|plus|instead|rather|or)\s)/i);
    return clauses.flatMap((clause) => {
      const evident = valuesIn(clause, { kind: "money" }, false);
      const found = valuesIn(clause, { kind: "money" }, true);
      const sums = found.flatMap(({ value, start, end }, index) => {
        const before = plainWords(clause.slice(found[index - 1]?.end ?? 0, start));
        const after = plainWords(clause.slice(end, found[index + 1]?.start));
        const isSum = asked || MONTHLY.test(after) || evident.some((sum) => sum.start === start);
        if (!isSum || PAST.test(before) || CANNOT.test(before)) return [];
        const is = (cues: typeof FEE) => cues.before.test(before) || cues.after.test(after);
        const kind: TermKind = is(FEE) ? "fee" : is(SAVING) ? "saving" : "price";
        return { kind, value: Number(value), unit: OTHER_UNIT.exec(after)?.[1] };
      });
      const words = plainWords(clause);
      return NO_FEE.test(words) && !CANNOT.test(words) ? [...sums, { kind: "fee" as const, value: 0 }] : sums;
    });
  });
}

const CONTRACT =
  "(?:contr?acts?|commit(?:ment|ting)?|agreement|minimum term|(?:year|month) term|lock(?:s|ed)? (?:you )?in|early termination)";
const BINDS = new RegExp(`\\b${CONTRACT}\\b`);
const FREES = new RegExp(
  `\\b(?:no|without|not|isn't|don't|doesn't|waive|drop|remove)(?: (?:a|an|any|the|annual|long|term|new|need|for|require|have|to|sign|be|come|with))* ${CONTRACT}\\b|\\bcontract free\\b|\\bmonth to month\\b|\\bcancel (?:at )?any ?time\\b`,
  "g",
);

function monthsIn(text: string): number | undefined {
  const spaced = text.replaceAll("-", " ");
  const counted = valuesIn(spaced, { kind: "number" }, true).flatMap(({ value, end }) => {
    const unit = /^ (month|year)/i.exec(spaced.slice(end))?.[1]?.toLowerCase();
    return unit ? Number(value) * (unit === "year" ? 12 : 1) : [];
  });
  if (counted.length > 0) return Math.max(...counted);
  return /\b(?:annual|a year|one year|yearly)\b/i.test(spaced) ? 12 : undefined;
}

/** For how many months the words bind the customer: Infinity if they do not say, and nothing if they are about something else. */
export function contractIn(text: string): number | undefined {
  const readings = sentences(text).flatMap((sentence) => {
    const words = plainWords(sentence).replace(/\bcontact (?=us|you|the|them|our|me|number|details|info)/g, "");
    const rest = words.replace(FREES, "");
    if (BINDS.test(rest) || (rest !== words && CANNOT.test(words))) return monthsIn(sentence) ?? Infinity;
    return rest === words ? [] : 0;
  });
  return readings.length > 0 ? Math.max(...readings) : undefined;
}

const yesOrNo = (text: string) => valuesIn(text, { kind: "yes_no" }, true)[0]?.value;
const questionOf = ({ asked }: Exchange) => sentences(asked).findLast((sentence) => sentence.endsWith("?")) ?? "";

function contractOf(exchange: Exchange): Value[] {
  const stated = contractIn(exchange.said);
  const supposed = contractIn(questionOf(exchange));
  if (supposed === undefined || (stated !== undefined && stated < Infinity))
    return stated === undefined ? [] : [stated];
  const months = monthsIn(exchange.said) ?? stated;
  if (months !== undefined) return [months];
  const answer = yesOrNo(exchange.said);
  // To "no contract, right?" a bare no could mean either.
  if (supposed === 0) return answer === true ? [0] : [];
  return answer === undefined ? [] : [answer ? supposed : 0];
}

const DENIED = /\b(?:no|not|without|full|booked|taken|unavailable|sold out|gone)\b|n't\b/i;

function otherOf(name: string, limit: Limit, said: string, isAsked: boolean): Value[] {
  const named = keywordsOf(name).filter((word) => word !== "max" && word !== "min");
  const clauses = sentences(said).flatMap((sentence) => sentence.split(/,\s|\s(?=but\s)/));
  const about = clauses.filter((clause) => keywordsOf(clause).some((word) => named.includes(word)));
  const wanted = "oneOf" in limit ? limit.oneOf : "equals" in limit ? [limit.equals] : [0];
  if (typeof wanted[0] === "boolean") {
    const answer = isAsked ? yesOrNo(said) : undefined;
    return about.length > 0 ? about.map((clause) => !DENIED.test(clause)) : answer === undefined ? [] : [answer];
  }
  const options = wanted.map((value) => ({ value: String(value), phrases: [] }));
  const found =
    typeof wanted[0] === "number"
      ? (about.length === 0 && isAsked ? clauses : about).flatMap((clause) =>
          valuesIn(clause, { kind: "number" }, true),
        )
      : clauses.flatMap((clause) => (DENIED.test(clause) ? [] : valuesIn(clause, { kind: "choice", options }, false)));
  return found.map(({ value }) => value);
}

/** Every value that one turn gives for a limited term. A contract's is in months. */
export function statedIn(exchange: Exchange, name: string, limits: Record<string, Limit>): Value[] {
  const kind = kindOf(name);
  const limit = limits[name];
  if (!limit) return [];
  if (kind === "contract") return contractOf(exchange);
  const question = questionOf(exchange);
  const isAsked =
    kind === "other"
      ? keywordsOf(name).some((word) => keywordsOf(question).includes(word))
      : kindOf(question) === kind || (kind === "price" && /\bhow much\b/i.test(question));
  if (kind === "other") return otherOf(name, limit, exchange.said, isAsked);

  const hasPrice = Object.keys(limits).some((other) => kindOf(other) === "price");
  const takesPlainSums = kind === "price" || isAsked || (kind === "saving" && !hasPrice);
  const sums = sumsIn(exchange.said, isAsked && contractIn(exchange.said) === undefined)
    .filter((sum) => sum.kind === kind || (sum.kind === "price" && takesPlainSums))
    .map(({ value, unit }) => (unit && !spokenName(name).includes(unit) ? `${value} per ${unit}` : value));
  return sums.length === 0 && kind === "fee" && isAsked && yesOrNo(exchange.said) === false ? [0] : sums;
}
