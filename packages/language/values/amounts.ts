import { isIdiomaticOne, isNumeric, readDigits, readNumber, readOrdinal, readPair } from "./number-reader.ts";
import { pausesAfter, type Reading, scan, type Token, wordAt, wordSet, wordsBetween } from "./tokens.ts";
import type { Mention } from "./value.ts";

const CURRENCY_SIGNS = wordSet("$ € £");
const CURRENCY_NAMES = wordSet("dollar dollars buck bucks euro euros pounds quid usd");
const CENTS = wordSet("cent cents pence");
const CLOCK_WORDS = wordSet("am pm o'clock");
/** "A few hundred" and "half a million" are not the number that ends them. */
const VAGUE = /\b(?:couple|couple of|few|several|half|half of|quarter of)$/;
const OTHER_UNITS = wordSet("% percent people times minutes hours day days week weeks month months year years");

/** Whether a currency is written or said beside these tokens. */
export function hasCurrency(tokens: readonly Token[], from: number, to: number): boolean {
  return (
    CURRENCY_SIGNS.has(wordAt(tokens, from - 1)) ||
    CURRENCY_NAMES.has(wordAt(tokens, to)) ||
    CENTS.has(wordAt(tokens, to))
  );
}

/** A quantity, also when it is said in groups ("one twenty two"). Undefined as a value when it cannot be trusted. */
function readAmount(
  tokens: readonly Token[],
  at: number,
): (Reading<number | undefined> & { grouped: boolean }) | undefined {
  if (isIdiomaticOne(tokens, at)) return undefined;
  const ordinal = readOrdinal(tokens, at);
  if (ordinal) return { value: undefined, to: ordinal.to, grouped: false };
  const first = readNumber(tokens, at);
  if (!first) return undefined;
  if (VAGUE.test(wordsBetween(tokens, at - 2, at))) return { value: undefined, to: first.to, grouped: false };
  const continues =
    !pausesAfter(tokens, first.to - 1) && (isNumeric(wordAt(tokens, first.to)) || readPair(tokens, first.to));
  const run = continues ? readDigits(tokens, at) : undefined;
  if (!run || run.to <= first.to) return { ...first, grouped: false };
  // "Two two" may be a stutter and "2-3" a range.
  const doubtful =
    run.to === at + 2 &&
    (wordAt(tokens, at) === wordAt(tokens, at + 1) || (/^\d+$/.test(wordAt(tokens, at)) && tokens[at]?.gap === "-"));
  return {
    value: doubtful || first.value >= 100 || run.value.length > 15 ? undefined : Number(run.value),
    to: run.to,
    grouped: true,
  };
}

function isClockTime(tokens: readonly Token[], from: number, to: number): boolean {
  return CLOCK_WORDS.has(wordAt(tokens, to)) || wordAt(tokens, from - 1) === "at";
}

function isNegated(tokens: readonly Token[], at: number, text: string): boolean {
  const start = tokens[at]?.start ?? 0;
  return (
    /^(?:minus|negative)$/.test(wordAt(tokens, at - 1)) ||
    /(?:^|\s)[-−]$/.test(text.slice(Math.max(0, start - 2), start))
  );
}

export function findNumbers(tokens: readonly Token[], text: string): Mention[] {
  const mentions = scan(tokens, (from): Mention | undefined => {
    if (wordAt(tokens, from) === "none") return { value: 0, from, to: from + 1, evident: false };
    const read = readAmount(tokens, from);
    if (!read) return undefined;
    const dozens = wordAt(tokens, read.to) === "dozen";
    const factor = (isNegated(tokens, from, text) ? -1 : 1) * (dozens ? 12 : 1);
    return { value: read.value && read.value * factor, from, to: dozens ? read.to + 1 : read.to, evident: false };
  });
  return mentions.filter(({ from, to }) => !isClockTime(tokens, from, to) && !hasCurrency(tokens, from, to));
}

function readCents(tokens: readonly Token[], at: number): Reading<number> | undefined {
  // A quick "and" is often written as "in".
  const hasAnd = /^(?:and|in)$/.test(wordAt(tokens, at));
  const count = readNumber(tokens, hasAnd ? at + 1 : at);
  if (count && count.value < 100 && CENTS.has(wordAt(tokens, count.to)))
    return { value: count.value, to: count.to + 1 };
  // "Twelve dollars fifty" ends there; "twelve dollars fifteen days ago" does not.
  const pair = pausesAfter(tokens, at - 1) ? undefined : readPair(tokens, at);
  return pair && (pausesAfter(tokens, pair.to - 1) || /^(?:please|to|from|for)$/.test(wordAt(tokens, pair.to)))
    ? pair
    : undefined;
}

function readMoney(tokens: readonly Token[], from: number): Mention | undefined {
  const signed = CURRENCY_SIGNS.has(wordAt(tokens, from));
  const at = signed ? from + 1 : from;
  const isOneUnit = wordAt(tokens, at) === "a" && /^(?:dollar|buck|euro|grand)$/.test(wordAt(tokens, at + 1));
  const amount = isOneUnit
    ? { value: 1, to: at + 1, grouped: false }
    : signed
      ? readNumber(tokens, at)
      : readAmount(tokens, at);
  if (!amount) return undefined;
  let { value, to } = amount;
  const mention = (evident: boolean) => ({ value: value && Math.round(value * 100) / 100, from, to, evident });
  if (CENTS.has(wordAt(tokens, to))) {
    value = value && value / 100;
    to++;
    return mention(true);
  }
  const isThousands = /^(?:k|grand)$/.test(wordAt(tokens, to));
  if (isThousands) [value, to] = [value && value * 1000, to + 1];
  const named =
    CURRENCY_NAMES.has(wordAt(tokens, to)) || (CURRENCY_SIGNS.has(wordAt(tokens, to)) && tokens[to - 1]?.gap === "");
  if (named) to++;
  const cents = signed || named || wordAt(tokens, to) === "and" ? readCents(tokens, to) : undefined;
  if (cents) [value, to] = [value === undefined ? value : value + cents.value / 100, cents.to];
  if (signed || named || cents || wordAt(tokens, to - 1) === "grand") return mention(true);
  if (isClockTime(tokens, from, to) || OTHER_UNITS.has(wordAt(tokens, to))) value = undefined;
  // "Twelve fifty" is a price, but "one fifty" is as often 150 as 1.50.
  else if ("grouped" in amount && amount.grouped && value) {
    const dollars = readNumber(tokens, at);
    const pair = dollars && readPair(tokens, dollars.to);
    if (pair?.to === to) value = value >= 1000 ? value / 100 : undefined;
  }
  return mention(false);
}

export function findMoney(tokens: readonly Token[], text: string): Mention[] {
  return scan(tokens, (at) => readMoney(tokens, at)).map((mention) =>
    typeof mention.value === "number" && isNegated(tokens, mention.from, text)
      ? { ...mention, value: -mention.value }
      : mention,
  );
}
