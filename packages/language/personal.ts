import { Addresses } from "./personal/addresses.ts";
import { Births } from "./personal/births.ts";
import { anyPhrase, type Detail, diceOf, type Span } from "./personal/detail.ts";
import { Emails } from "./personal/emails.ts";
import { Names } from "./personal/names.ts";
import { Numbers } from "./personal/numbers.ts";
import { SECRET_PLACEHOLDER } from "./secrets.ts";
import type { Expectation } from "./turns/expectation.ts";
import { plainWords } from "./turns/words.ts";

export interface RedactorOptions {
  /** Writes "[name]" and the like. Otherwise each detail gets a made-up one, which a voice can say and a tool can take. */
  labels?: boolean;
  /** Phrases that are nobody's personal data, such as the business's name. */
  keep?: readonly string[];
  /** Chooses the stand-ins. */
  seed?: string;
  /** YYYY-MM-DD. It settles the century of a year of birth. */
  today?: string;
}

/** Prices, dates and times. Their figures must not be taken for part of a number. */
const NOT_A_NUMBER = /[$€£]\d[\d,]*(?:\.\d+)?|\b\d{4}-\d\d-\d\d(?:T[\d:.]+(?:[+-][\d:]+)?)?|\b\d\d?:\d\d\b/g;
const OPEN: Expectation = { kind: "open" };

/** Keeps its length, and reads as one word that is no name and no number. */
const blank = (text: string) => "xa".repeat(text.length).slice(0, text.length);
const keyWords = (key: string) => plainWords(key.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));

/** `spans` are in order. */
function replaced(text: string, spans: readonly Span[], write: (span: Span) => string): string {
  const pieces = spans.map((span, at) => text.slice(spans[at - 1]?.end, span.start) + write(span));
  return pieces.join("") + text.slice(spans.at(-1)?.end);
}

/**
 * Replaces one call's names, phone and account numbers, addresses, emails and dates of birth, each with the same
 * stand-in wherever it stands. Tell it of all the call's speech and data first.
 */
export class Redactor {
  readonly #numbers: Numbers;
  /** An earlier one claims its text first: the digits of a date of birth are not a number. */
  readonly #details: Detail[];
  readonly #kept: RegExp;
  readonly #labels: boolean;
  readonly #noted = new Set<string>();
  readonly #redacted = new Map<string, string>();

  constructor({
    labels = false,
    keep = [],
    seed = "",
    today = new Date().toISOString().slice(0, 10),
  }: RedactorOptions = {}) {
    const dice = diceOf(seed);
    this.#numbers = new Numbers(dice);
    const addresses = new Addresses(dice, (zip) => this.#numbers.noteField(zip, "zip"));
    this.#details = [new Emails(dice), new Births(dice, today), addresses, this.#numbers, new Names(dice)];
    this.#kept = anyPhrase(keep);
    this.#labels = labels;
  }

  /** `expected` is what the words answer, which shows that "Taylor" alone is a name. */
  noteSpeech(text: string, expected = OPEN): void {
    // A log repeats most texts several times.
    const key = `${expected.kind} ${expected.past} ${text}`;
    if (this.#noted.has(key)) return;
    this.#noted.add(key);
    const open = this.#withoutKept(text);
    for (const detail of this.#details) detail.noteSpeech(this.#readBy(detail, open), expected);
  }

  /** Takes JSON. A key such as `patient` or `dateOfBirth` shows what its value is. */
  noteData(value: unknown, key = "", parent = ""): void {
    if (Array.isArray(value)) for (const item of value) this.noteData(item, key, parent);
    else if (typeof value === "object" && value !== null)
      for (const [name, item] of Object.entries(value)) this.noteData(item, keyWords(name), key);
    else if ((typeof value === "string" || typeof value === "number") && this.#withoutKept(`${value}`) === `${value}`)
      for (const detail of this.#details) detail.noteField(`${value}`, key, parent);
    if (typeof value === "string") this.noteSpeech(value);
  }

  text(text: string): string {
    const redacted = this.#redacted.get(text) ?? this.#redact(text);
    this.#redacted.set(text, redacted);
    return redacted;
  }

  /** Takes JSON, and keeps its shape. */
  data<Data>(value: Data): Data {
    return this.#data(value) as Data;
  }

  #data(value: unknown): unknown {
    if (typeof value === "string") return this.text(value);
    if (Number.isInteger(value))
      return this.#labels && this.text(`${value}`) !== `${value}`
        ? this.text(`${value}`)
        : Number(this.text(`${value}`));
    if (Array.isArray(value)) return value.map((item) => this.#data(item));
    if (typeof value !== "object" || value === null) return value;
    const keyOf = (key: string) => (/^[a-z][a-zA-Z_]*$/.test(key) ? key : this.text(key));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [keyOf(key), this.#data(item)]));
  }

  #withoutKept(text: string): string {
    return text.replace(this.#kept, blank).replace(SECRET_PLACEHOLDER, blank);
  }

  #readBy(detail: Detail, text: string): string {
    return detail === this.#numbers ? text.replace(NOT_A_NUMBER, blank) : text;
  }

  #redact(text: string): string {
    const spans: Span[] = [];
    const taken = new Uint8Array(text.length);
    const open = this.#withoutKept(text);
    for (const detail of this.#details) {
      const rest = replaced(open, spans, ({ start, end }) => blank(open.slice(start, end)));
      for (const { start, end, standIn } of detail.spansIn(this.#readBy(detail, rest))) {
        if (taken.subarray(start, end).includes(1)) continue;
        taken.fill(1, start, end);
        spans.push({ start, end, standIn: this.#labels ? `[${detail.label}]` : standIn });
      }
      spans.sort((a, b) => a.start - b.start);
    }
    const redacted = replaced(text, spans, ({ standIn }) => standIn);
    return this.#labels ? redacted.replace(/\[name\](?:[ -]\[name\])+/g, "[name]") : redacted;
  }
}
