import { digitWords } from "../reading/number-words.ts";
import type { Expectation } from "../turns/expectation.ts";
import { type DigitRun, digitRuns } from "../values/digits.ts";
import { findSpellings } from "../values/spelling.ts";
import { tokenise } from "../values/tokens.ts";
import { anyPhrase, type Detail, type Dice, remembered, type Span, spansOf } from "./detail.ts";

/** Nothing but a phone, an account or the like has this many digits. */
const TELLING_LENGTH = 7;
const MIN_LENGTH = 3;
/** A shorter part of a number is as likely to be a quantity. */
const MIN_PART_LENGTH = 4;

const KEY =
  /\b(?:phone|telephone|mobile|cell|fax|account|acct|iban|routing|card|policy|member|passport|licen[cs]e|plate|ssn|mrn|zip|zipcode|postal|postcode|last ?(?:four|4)|ending|reference|confirmation|id|number|no|code|digits)$/;
const CUE =
  /\b(?:number|account|policy|id|zip|code|extension|reference|confirmation|digits|last four|end(?:s|ing)(?: in| with)?)(?: is| was|'s)?\W{1,3}$/i;
const LOOK_BACK = 24;
/** Figures with no commas between their groups, which would make them a list. */
const WRITTEN = /(?<![\d.])\d(?:[ ().-]{0,2}\d){6,}/g;
const CODE = /\b(?=[a-z-]{0,20}\d)(?=[\d-]{0,20}[a-z])[a-z\d][a-z\d-]{4,}\b/gi;
const LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

const withoutCountry = (digits: string) => digits.replace(/^1(?=\d{10}$)/, "");
const plainCode = (code: string) => code.toUpperCase().replace(/[^A-Z\d]/g, "");

const isAmount = (text: string, { start, end }: DigitRun) =>
  /^\d+\.\d\d?$/.test(text.slice(start, end)) ||
  /^ (?:dollars?|cents|bucks|euros?|pounds)\b/i.test(text.slice(end, end + 9));

/** Phone numbers, account numbers and codes. A part of a number, such as its last four digits, follows the whole. */
export class Numbers implements Detail {
  readonly label = "number";
  readonly #known = new Set<string>();
  /** Those with letters in them, each as it was written. */
  readonly #codes = new Set<string>();
  readonly #wholeStandIn: (digits: string) => string;
  readonly #codeStandIn: (code: string) => string;

  constructor(dice: Dice) {
    const area = ["202", "303", "312", "617"][dice(4)];
    const offset = dice(100);
    const digit = (old: string, at: number) => String(at > 0 ? dice(10) : old === "0" ? 0 : 1 + dice(9));
    this.#wholeStandIn = remembered((digits, count) =>
      // 555-0100 to 555-0199 are kept for fiction.
      /^[2-9]\d{9}$/.test(digits)
        ? `${area}55501${String((offset + count) % 100).padStart(2, "0")}`
        : digits.replace(/\d/g, digit),
    );
    this.#codeStandIn = remembered((code) =>
      code.replace(/\d/g, digit).replace(/[A-Z]/g, () => LETTERS.charAt(dice(LETTERS.length))),
    );
  }

  noteField(value: string, key: string): void {
    if (/^\+\d{7,}$/.test(value) || (KEY.test(key) && /^[\d\s().+-]+$/.test(value)))
      this.#add(value.replace(/\D/g, ""));
    else if (KEY.test(key) && /^(?=.*\d)[A-Z\d][A-Z\d -]{3,33}$|^(?=.*\d)[\w-]{5,40}$|^[A-Z]{6}$/.test(value))
      this.#codes.add(value);
  }

  noteSpeech(text: string, { kind }: Expectation): void {
    const isCued = (start: number) => CUE.test(text.slice(Math.max(0, start - LOOK_BACK), start));
    const isAsked = kind === "digits" || kind === "address";
    for (const run of digitRuns(text)) {
      const isList = /^\d{1,3}(?:, ?\d{1,3})+$/.test(text.slice(run.start, run.end)) && !/\b\d\b/.test(text);
      const isTelling = run.digits.length >= TELLING_LENGTH && !isList;
      if ((isAsked || isTelling || isCued(run.start)) && !isAmount(text, run)) this.#add(run.digits);
    }
    for (const { 0: code, index } of text.matchAll(CODE)) if (isCued(index)) this.#codes.add(code);
    const tokens = tokenise(text);
    for (const { value, from } of findSpellings(tokens)) {
      const isCode = /^(?=.*\d)(?=.*[A-Z]).{4}/.test(String(value));
      if (isCode && (isAsked || kind === "spelling" || isCued(tokens[from]?.start ?? 0)))
        this.#codes.add(String(value));
    }
  }

  spansIn(text: string): Span[] {
    for (const [written] of text.matchAll(WRITTEN))
      if (!/^\d+\.\d+$/.test(written)) this.#add(written.replace(/\D/g, ""));
    const longestFirst = [...this.#known].sort((a, b) => b.length - a.length);
    const runs = digitRuns(text).flatMap((run) => {
      const digits = this.#replaced(run.digits, longestFirst);
      if (digits === undefined || (run.digits.length < TELLING_LENGTH && isAmount(text, run))) return [];
      const start =
        text[run.start - 1] === "(" && text.slice(run.start, run.end).includes(")") ? run.start - 1 : run.start;
      const written = text.slice(start, run.end);
      const isInFigures = written.replace(/\D/g, "") === run.digits;
      let at = 0;
      return {
        start,
        end: run.end,
        standIn: isInFigures ? written.replace(/\d/g, () => digits.charAt(at++)) : digitWords(digits),
      };
    });
    return [...this.#codesIn(text), ...runs];
  }

  #codesIn(text: string): Span[] {
    if (this.#codes.size === 0) return [];
    const plain = [...this.#codes].map(plainCode);
    const tokens = tokenise(text);
    const spelled = findSpellings(tokens).flatMap(({ value, from, to }) => {
      const code = plain.find((each) => plainCode(String(value)).includes(each));
      const span = { start: tokens[from]?.start ?? 0, end: tokens[to - 1]?.end ?? 0 };
      return code ? { ...span, standIn: [...this.#codeStandIn(code)].join(" ") } : [];
    });
    return [
      ...spansOf(text, anyPhrase([...this.#codes, ...plain]), ([code]) => this.#codeStandIn(plainCode(code))),
      ...spelled,
    ];
  }

  #add(digits: string): void {
    if (digits.length >= MIN_LENGTH) this.#known.add(withoutCountry(digits));
  }

  #replaced(digits: string, longestFirst: readonly string[]): string | undefined {
    if (digits.length < MIN_LENGTH) return undefined;
    const standInFor = (part: string) => {
      const whole = longestFirst.find((known) => known.includes(part));
      const at = whole?.lastIndexOf(part) ?? 0;
      return whole && this.#wholeStandIn(whole).slice(at, at + part.length);
    };
    const own = digits.length >= MIN_PART_LENGTH || this.#known.has(digits) ? standInFor(digits) : undefined;
    // A run can take in a country code, or a quantity that is said next.
    const within = longestFirst.filter((known) => known.length > MIN_PART_LENGTH && digits.includes(known));
    if (own !== undefined || within.length === 0) return own;
    return digits.replace(new RegExp(within.join("|"), "g"), (known) => standInFor(known) ?? known);
  }
}
