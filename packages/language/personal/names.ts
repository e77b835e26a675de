import { MONTH_FORMS, WEEKDAY_FORMS } from "../reading/calendar-names.ts";
import type { Expectation } from "../turns/expectation.ts";
import { isCommonWord, isFunctionWord } from "../values/common-words.ts";
import { findNames } from "../values/names.ts";
import { readOrdinal, readSmall } from "../values/number-reader.ts";
import { findSpellings } from "../values/spelling.ts";
import { pausesAfter, type Token, tokenise } from "../values/tokens.ts";
import { type Detail, type Dice, inTurn, type Span } from "./detail.ts";
import { EVERYDAY_FAMILY_NAMES, EVERYDAY_GIVEN_NAMES, GIVEN_NAMES } from "./given-names.ts";

/** A recogniser gets these right over a phone line, so a scenario can say them. */
const STAND_INS = {
  given: "Alice David Emily George Helen Jessica Kevin Laura Michael Peter Rachel Robert Susan Thomas".split(" "),
  family: "Anderson Campbell Carter Collins Foster Jackson Johnson Miller Morgan Nelson Parker Turner".split(" "),
};

const PERSON =
  /\b(?:customer|patient|caller|client|member|holder|owner|contact|guest|passenger|recipient|beneficiary|spouse|user|behalf of)$/;
const NAME_KEY = /(?:\b|sur|user|nick|first|last|full)names?$/;
const THING = /\b(?:plan|product|item|company|business|branch|service|tool|skill|file|account type)s?\b/;

const RELATIVE = "wife|husband|partner|son|daughter|child|mother|mom|mum|father|dad|sister|brother|friend";
const LEAD_IN = new RegExp(
  String.raw`\b(?:(?:mrs?|ms|dr)\.?|miss|mister|doctor|hi|hello|thanks|thank you|behalf of|named?(?: is)?|speak(?:ing)? (?:to|with)|patient|customer|(?:${RELATIVE})(?: is)?)[,:]? $`,
  "i",
);
const TITLE = new RegExp(`^(?:mrs?|ms|miss|dr|doctor|${RELATIVE})$`);
const LOOK_BACK = 24;
const MAX_WORDS = 4;

const stemOf = ({ word }: Token) => word.replace(/'s$/, "");
const isCapitalised = (token: Token | undefined) => /^\p{Lu}.*\p{Ll}/u.test(token?.raw ?? "");
const isEveryday = (word: string) =>
  isCommonWord(word) || EVERYDAY_GIVEN_NAMES.has(word) || EVERYDAY_FAMILY_NAMES.has(word);
const mayBeName = (token: Token | undefined) =>
  token !== undefined &&
  isCapitalised(token) &&
  !isCommonWord(token.word) &&
  !WEEKDAY_FORMS.has(token.word) &&
  !TITLE.test(token.word);

/** People's names, word by word, so that "Sam", "Ms. Taylor" and "T-A-Y-L-O-R" follow "Sam Taylor". */
export class Names implements Detail {
  readonly label = "name";
  readonly #known = new Map<string, { part: keyof typeof STAND_INS; standIn?: string }>();
  readonly #next: Record<keyof typeof STAND_INS, () => string>;

  constructor(dice: Dice) {
    this.#next = { given: inTurn(STAND_INS.given, dice), family: inTurn(STAND_INS.family, dice) };
  }

  noteField(value: string, key: string, parent: string): void {
    const words = value.trim().split(/\s+/);
    const isOfPerson = PERSON.test(key) || (NAME_KEY.test(key) && !THING.test(`${parent} ${key}`));
    // One word in lower case under a bare "name" is an identifier.
    const isIdentifier = key === "name" && /^[a-z_-]+$/.test(value) && !GIVEN_NAMES.has(value);
    if (isOfPerson && !isIdentifier && words.length <= MAX_WORDS && !/[\d@]/.test(value)) this.#add(tokenise(value));
  }

  noteSpeech(text: string, { kind, past }: Expectation): void {
    const tokens = tokenise(text);
    const found = findNames(tokens, kind === "name").filter(({ evident }) => evident || kind === "name");
    for (const { value, from, to } of found) {
      this.#add(tokenise(String(value)));
      // A spelling replaces the word as it was heard, which is as telling.
      this.#add(tokens.slice(from, to).filter((token) => mayBeName(token)));
    }
    if (kind === "name" && found.length === 0) {
      const isBare = tokens.length <= MAX_WORDS && !text.includes("?");
      this.#add(tokens.filter((token) => mayBeName(token) || (isBare && !isCommonWord(token.word))));
    }
    if (kind === "name" || kind === "spelling")
      for (const { value } of findSpellings(tokens)) this.#add(tokenise(String(value)));

    for (const [at, token] of tokens.entries()) {
      const isIntroduced =
        mayBeName(token) && LEAD_IN.test(text.slice(Math.max(0, token.start - LOOK_BACK), token.start));
      // A name and a date of birth are often asked for in one breath.
      const opensFullName =
        isCapitalised(token) &&
        (EVERYDAY_GIVEN_NAMES.has(token.word) || (past && mayBeName(token))) &&
        !pausesAfter(tokens, at) &&
        mayBeName(tokens[at + 1]);
      if (!isIntroduced && !opensFullName && !GIVEN_NAMES.has(stemOf(token))) continue;
      let to = at + 1;
      while (to < at + MAX_WORDS && !pausesAfter(tokens, to - 1) && mayBeName(tokens[to]) && !isDate(tokens, to)) to++;
      if (!isDate(tokens, at)) this.#add(tokens.slice(at, to));
    }
  }

  spansIn(text: string): Span[] {
    if (this.#known.size === 0) return [];
    const tokens = tokenise(text);
    const spelled = findSpellings(tokens).flatMap(({ value, from, to }) => {
      const letters = String(value).toLowerCase();
      const words = [...this.#known.keys()].filter(
        (word) => word === letters || (word.length > 2 && letters.includes(word)),
      );
      if (words.length === 0 || to - from < 2) return [];
      words.sort((a, b) => letters.indexOf(a) - letters.indexOf(b));
      const standIn = words.map((word) => [...this.#standInFor(word).toUpperCase()].join("-")).join(", ");
      return { start: tokens[from]?.start ?? 0, end: tokens[to - 1]?.end ?? 0, standIn };
    });
    const written = tokens.flatMap((token, at) => {
      const word = stemOf(token);
      const isSpelled = spelled.some(({ start, end }) => token.start >= start && token.start < end);
      if (isSpelled || !this.#known.has(word) || (isEveryday(word) && !this.#isUsedAsName(tokens, at))) return [];
      const standIn = this.#standInFor(word);
      const end = token.end - (token.word.length - word.length);
      return { start: token.start, end, standIn: /^\p{Ll}/u.test(token.raw) ? standIn.toLowerCase() : standIn };
    });
    return [...spelled, ...written];
  }

  #isUsedAsName(tokens: readonly Token[], at: number): boolean {
    const isKnown = (token: Token | undefined) => token !== undefined && this.#known.has(stemOf(token));
    const isInFullName =
      (isKnown(tokens[at - 1]) && !pausesAfter(tokens, at - 1)) ||
      (isKnown(tokens[at + 1]) && !pausesAfter(tokens, at));
    const opensSentence = (at === 0 || /[.?!]/.test(tokens[at - 1]?.gap ?? "")) && !pausesAfter(tokens, at);
    return isInFullName || (isCapitalised(tokens[at]) && !opensSentence && !isDate(tokens, at));
  }

  #add(tokens: readonly Token[]): void {
    const words = tokens.map(stemOf).filter((word) => /^\p{L}./u.test(word) && !isFunctionWord(word));
    for (const [index, word] of words.entries()) {
      const isGiven = index === 0 && (words.length > 1 || GIVEN_NAMES.has(word));
      if (!this.#known.has(word)) this.#known.set(word, { part: isGiven ? "given" : "family" });
    }
  }

  #standInFor(word: string): string {
    const known = this.#known.get(word) ?? { part: "family" };
    for (let tries = 0; !known.standIn; tries++) {
      const next = this.#next[known.part]();
      if (!this.#known.has(next.toLowerCase())) known.standIn = next;
      else if (tries > STAND_INS[known.part].length) known.standIn = "Doe";
    }
    return known.standIn;
  }
}

/** "June" in "June third" or "the third of June". */
function isDate(tokens: readonly Token[], at: number): boolean {
  if (!MONTH_FORMS.has(tokens[at]?.word ?? "")) return false;
  const dayFollows = !pausesAfter(tokens, at) && (readOrdinal(tokens, at + 1) ?? readSmall(tokens, at + 1));
  return Boolean(dayFollows) || (tokens[at - 1]?.word === "of" && readOrdinal(tokens, at - 2) !== undefined);
}
