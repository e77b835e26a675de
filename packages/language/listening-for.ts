import { MONTHS, WEEKDAYS } from "./reading/calendar-names.ts";
import { NUMBER_WORDS } from "./reading/number-words.ts";
import type { Expectation } from "./turns/expectation.ts";
import { ANY_DAY, findValues, spokenDigits, type Value, type ValueKind } from "./values/index.ts";
import { STATES, STREET_NAMES, STREET_TYPES } from "./values/regions.ts";

const NUMBERS = [...NUMBER_WORDS.keys(), ..."0123456789", "oh", "o", "hundred", "thousand"];
const DIGITS = [...NUMBERS, "double", "triple"];

/** The words that a dictated answer consists of, for the kinds that are dictated. */
export const DICTATED_WORDS: Partial<Record<Expectation["kind"], readonly string[]>> = {
  digits: DIGITS,
  spelling: [...DIGITS, ..."abcdefghijklmnopqrstuvwxyz"],
};

/** Words that callers say whatever they were asked, and that dictation must not turn into digits or letters. */
export const ASIDES = `no nope yes yeah okay sorry pardon wait what why help repeat operator agent hello my it's uh um
  hold stop cancel thanks`.split(/\s+/);

const LIKELY_WORDS: Partial<Record<Expectation["kind"], readonly string[]>> = {
  yes_no: ["yes", "no"],
  number: NUMBERS,
  money: [...NUMBERS, "dollars", "cents"],
  time: [...NUMBERS, "noon", "o'clock", "morning", "afternoon", "evening"],
  date: [...MONTHS, ...WEEKDAYS, "today", "tomorrow"],
  email: ["dot", "underscore", "gmail", "yahoo", "hotmail", "outlook", "icloud", "com", "org"],
  // A bonus for Maine would go to Main Street.
  address: [
    ...STREET_NAMES,
    ...STREET_TYPES.slice(0, 6),
    "apartment",
    "suite",
    ...STATES.filter((name) => name !== "Maine"),
  ],
};

/** Words and phrases that the expected answer is likely to hold. */
export function likelyWords({ kind, options = [] }: Expectation): string[] {
  return [...(LIKELY_WORDS[kind] ?? []), ...options.flatMap(({ value, phrases }) => [value, ...phrases])];
}

/** Whether an answer of this kind is a value, as opposed to free words. */
export function isValueKind(kind: Expectation["kind"]): kind is Exclude<ValueKind, "address" | "text"> {
  return kind !== "open" && kind !== "address" && kind !== "text";
}

/** The value of the expected kind that the words hold, if any. Digits count even while some are still to come. */
export function answerIn(text: string, { kind, ...details }: Expectation, today = ANY_DAY): Value | undefined {
  if (!isValueKind(kind)) return undefined;
  const value = findValues(text, { kind, ...details }, { today, asked: true })[0]?.value;
  return kind === "digits" && details.length ? (value ?? (spokenDigits(text) || undefined)) : value;
}
