import { NUMBER_WORDS } from "../reading/number-words.ts";
import type { Expectation } from "../turns/expectation.ts";
import { isCommonWord } from "../values/common-words.ts";
import { answerStart } from "../values/free-text.ts";
import { isNumeric } from "../values/number-reader.ts";
import { STATES, STREET_TYPES } from "../values/regions.ts";
import { tokenise } from "../values/tokens.ts";
import { anyPhrase, type Detail, type Dice, inTurn, remembered, type Span, spansOf } from "./detail.ts";

const NUMBER = String.raw`(?:\d{1,6}[a-z]?|${[...NUMBER_WORDS.keys()].join("|")}|oh|hundred|thousand)`;
const NUMBERS = String.raw`${NUMBER}(?:[ ,-]{1,2}${NUMBER}){0,8}\b`;
const KIND = [...STREET_TYPES, "st", "ave", "rd", "blvd", "ln", "dr", "ct"].join("|");
const UNIT = String.raw`(?:\.?,? (?:(?:apartment|apt|unit|suite|flat)\.? |#)(?:${NUMBERS}|\w{1,4}))?`;
const STREET = new RegExp(String.raw`\b${NUMBERS},? ((?:[\p{L}\d'.]{1,30} ){1,3}?)(${KIND})\b${UNIT}`, "giu");
const PO_BOX = new RegExp(String.raw`\b(?:p\.? ?o\.?|post office) box ${NUMBERS}`, "gi");
/** What follows a street: a town and a state, as far as capitals show them, and a ZIP code. */
const REST = /^\.?(?:,? (?:in )?\p{Lu}[\p{L}.'-]+){0,4}(?:,? \d{5}(?:-\d{4})?\b)?/u;
const STATE_AT_END = new RegExp(` (?:${STATES.join("|")}|[a-z]{2})$`, "i");
const MAY_NAME_STREET = /^(?:new|old|first|second|great|good|home)$/;

const STAND_INS = {
  streets: "Cedar Willow Harbor Meadow Sunset Forest Highland Lincoln".split(" "),
  towns: "Springfield Riverside Franklin Georgetown Madison Fairview".split(" "),
};

/** Postal addresses. A street or a town that one of them named is found by itself too. */
export class Addresses implements Detail {
  readonly label = "address";
  readonly #streets = new Set<string>();
  readonly #towns = new Set<string>();
  /** Addresses of no form that is known here. */
  readonly #unread = new Set<string>();
  readonly #streetFor: (name: string) => string;
  readonly #townFor: (name: string) => string;

  constructor(
    dice: Dice,
    private readonly onZip: (zip: string) => void,
  ) {
    const street = inTurn(STAND_INS.streets, dice);
    this.#streetFor = remembered(() => `${10 + dice(90)} ${street()} Street`);
    this.#townFor = remembered(inTurn(STAND_INS.towns, dice));
  }

  noteField(value: string, key: string, parent: string): void {
    if (/\b(?:city|town)$/.test(key)) this.#towns.add(value.trim());
    const isAddress =
      /\b(?:address|street)(?: line)? ?\d?$/.test(key) || (/address$/.test(parent) && /^line/.test(key));
    if (isAddress && !value.includes("@")) this.#note(value, value.trim());
  }

  noteSpeech(text: string, { kind }: Expectation): void {
    const tokens = kind === "address" && !text.includes("?") ? tokenise(text) : [];
    const answer = tokens.length > 0 && text.slice(tokens[answerStart(tokens)]?.start, tokens.at(-1)?.end);
    const isMore = this.#streets.size > 0 && this.#streetsIn(text).length === 0;
    if (answer && isMore) this.#noteRest(answer);
    else this.#note(text, answer && tokens.some(({ word }) => isNumeric(word)) ? answer : undefined);
  }

  spansIn(text: string): Span[] {
    const nameOf = (street: string) => street.toLowerCase().replace(/ \S+$/, "");
    return [
      ...spansOf(text, anyPhrase(this.#unread), ([whole]) =>
        this.#streetFor(whole.replace(/.*\d\W*/, "").toLowerCase()),
      ),
      ...this.#streetsIn(text).map(({ start, end, name }) => ({ start, end, standIn: this.#streetFor(name) })),
      ...spansOf(text, PO_BOX, () => this.#streetFor("box")),
      ...spansOf(text, anyPhrase(this.#streets), ([street]) => this.#streetFor(nameOf(street)).replace(/^\d+ /, "")),
      ...spansOf(text, anyPhrase(this.#towns), ([town]) => this.#townFor(town.toLowerCase())),
    ];
  }

  /** `stated` is the part of the text that is known to be an address. */
  #note(text: string, stated: string | undefined): void {
    const streets = this.#streetsIn(text);
    if (stated && streets.length === 0) this.#unread.add(stated);
    for (const { name, kind, end } of streets) {
      this.#streets.add(`${name} ${kind}`);
      this.#noteRest(stated ? text.slice(end) : (REST.exec(text.slice(end))?.[0] ?? ""));
    }
  }

  #noteRest(rest: string): void {
    const isFiller = (word: string) => isNumeric(word) || (isCommonWord(word) && word !== "new") || word === "zip";
    const parts = rest.replace(/[\p{L}\d']+/gu, (word) => (isFiller(word.toLowerCase()) ? "," : word)).split(/[,.?!]/);
    const town = parts.find((part) => /\p{L}{3}/u.test(part))?.trim();
    if (town) this.#towns.add(town.replace(STATE_AT_END, ""));
    for (const [zip] of rest.matchAll(/\b\d{5}(?:-\d{4})?\b/g)) this.onZip(zip);
  }

  #streetsIn(text: string) {
    return [...text.matchAll(STREET)].flatMap(({ 0: whole, 1: written = "", 2: kind = "", index: start }) => {
      const name = written.trim().toLowerCase();
      // "Two ways" and "a ten minute drive" name no street.
      const isPhrase = name
        .split(" ")
        .some((word) => (isCommonWord(word) && !MAY_NAME_STREET.test(word)) || /^(?:am|pm|hour|mile)$/.test(word));
      return isPhrase ? [] : { name, kind, start, end: start + whole.length };
    });
  }
}
