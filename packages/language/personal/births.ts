import { MONTH_FORMS, MONTHS } from "../reading/calendar-names.ts";
import { cardinalWords, NUMBER_WORDS, ordinalWords } from "../reading/number-words.ts";
import type { Expectation } from "../turns/expectation.ts";
import { findDates } from "../values/dates.ts";
import { isNumeric, readOrdinal } from "../values/number-reader.ts";
import { sayValue } from "../values/say.ts";
import { type Token, tokenise } from "../values/tokens.ts";
import { anyPhrase, type Detail, type Dice, remembered, type Span } from "./detail.ts";

const BIRTH = /\b(?:born|birth|birth ?(?:day|date)|dob)\b/i;
const STATED = new RegExp(`${BIRTH.source}[^.?!]{1,80}`, "i");
/** A day so long ago is hardly said on a call for another reason. */
const TELLING_YEARS = 2;

const twoDigits = (value: number) => String(value).padStart(2, "0");

/** The words that could be part of a date. */
function partsIn(text: string): Token[] {
  return tokenise(text).filter(
    ({ word }, at, tokens) => isNumeric(word) || MONTH_FORMS.has(word) || readOrdinal(tokens, at),
  );
}

/** The stand-in, in the form of what it replaces. */
function writtenLike(written: string, iso: string): string {
  const [year = "", month, day] = iso.split("-");
  if (/^\d{4}-/.test(written)) return iso;
  const [, mark, oldYear] = /^\d\d?([/.-])\d\d?\1(\d+)$/.exec(written) ?? /^\d{4}()(\d+)$/.exec(written) ?? [];
  return oldYear ? [month, day, year.slice(-oldYear.length)].join(mark) : sayValue(iso, "date", { past: true });
}

export class Births implements Detail {
  readonly label = "date of birth";
  readonly #known = new Set<string>();
  /** Answers that could not be read as a date, and so cannot be rewritten as one. */
  readonly #unread = new Set<string>();
  readonly #standInFor: (iso: string) => string;
  readonly #scrambled: (answer: string) => string;

  constructor(
    private readonly dice: Dice,
    private readonly today: string,
  ) {
    // The age stays about the same, since a tool or a reply may depend on it.
    this.#standInFor = remembered(
      (iso) => `${Number(iso.slice(0, 4)) - 1 - dice(3)}-${twoDigits(1 + dice(12))}-${13 + dice(16)}`,
    );
    this.#scrambled = remembered((answer) => answer.replace(/\d+|\p{L}+/gu, (word) => this.#anotherLike(word)));
  }

  noteField(value: string, key: string): void {
    if (BIRTH.test(key)) this.noteSpeech(value, { kind: "date", past: true });
  }

  noteSpeech(text: string, expected: Expectation): void {
    const tokens = tokenise(text);
    const isAsked = expected.kind === "date" && expected.past === true;
    const isCued = isAsked || BIRTH.test(text);
    const found = this.#datesIn(tokens, true).filter(
      ({ iso, evident }) =>
        isCued || (evident && Number.parseInt(iso, 10) <= Number.parseInt(this.today, 10) - TELLING_YEARS),
    );
    for (const { iso } of found) this.#known.add(iso);
    const answer = isAsked ? text.trim() : (STATED.exec(text)?.[0] ?? "");
    const parts = partsIn(answer);
    const isAttempt = parts.length > 1 || parts.some(({ word }) => /^\d/.test(word));
    if (found.length === 0 && isAttempt) this.#unread.add(answer);
  }

  spansIn(text: string): Span[] {
    if (this.#known.size + this.#unread.size === 0) return [];
    const tokens = tokenise(text);
    const whole = this.#datesIn(tokens, true).flatMap(({ iso, start, end }) =>
      this.#known.has(iso) ? { start, end, standIn: writtenLike(text.slice(start, end), this.#standInFor(iso)) } : [],
    );
    const birthdays = this.#datesIn(tokens, false).flatMap(({ iso, start, end }) => {
      const known = [...this.#known].find((each) => each.slice(4) === iso.slice(4));
      if (!known || !tokenise(text.slice(start, end)).some(({ word }) => MONTH_FORMS.has(word))) return [];
      return { start, end, standIn: sayValue(this.#standInFor(known), "date", { past: true }).replace(/,.*/, "") };
    });
    const unread = [...text.matchAll(anyPhrase(this.#unread))].map(({ 0: answer, index }) => {
      const parts = partsIn(answer);
      const [start, end] = [index + (parts[0]?.start ?? 0), index + (parts.at(-1)?.end ?? 0)];
      return { start, end, standIn: this.#scrambled(text.slice(start, end)) };
    });
    return [...whole, ...unread, ...birthdays];
  }

  #datesIn(tokens: readonly Token[], past: boolean) {
    return findDates(tokens, this.today, past).flatMap(({ value, from, to, evident }) =>
      value ? { iso: String(value), evident, start: tokens[from]?.start ?? 0, end: tokens[to - 1]?.end ?? 0 } : [],
    );
  }

  /** Another word of the same sort, so that the answer is as hard to read as it was. */
  #anotherLike(written: string): string {
    const { dice } = this;
    const word = written.toLowerCase();
    if (/^\d/.test(word))
      return word.replace(/(?!^(?:19|20)\d\d$)(?<!^[12](?=[09]\d\d$))\d/g, () => String(1 + dice(9)));
    if (MONTH_FORMS.has(word)) return MONTHS[dice(12)] ?? "";
    const ordinal = readOrdinal(tokenise(word), 0)?.value;
    const value = ordinal ?? NUMBER_WORDS.get(word);
    if (value === undefined || word === "nineteen") return written;
    const other = value < 10 ? 1 + dice(9) : value < 20 ? 10 + dice(9) : 10 * (2 + dice(ordinal ? 2 : 8));
    return ordinal ? ordinalWords(other) : cardinalWords(other);
  }
}
