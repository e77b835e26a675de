import type { Expectation } from "../turns/expectation.ts";
import { findEmails } from "../values/email.ts";
import { tokenise } from "../values/tokens.ts";
import { anyPhrase, type Detail, type Dice, inTurn, remembered, type Span, spansOf } from "./detail.ts";

const WRITTEN = /[\p{L}\d._%+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,5}/gu;
const DICTATED = /\bdot ?(?:com|org|net|edu|gov|\p{L}{2,4})\b|\bat \S{1,63}\.(?:com|org|net|edu)\b/iu;
const BOXES = "river garden window silver orange winter planet yellow".split(" ");

export class Emails implements Detail {
  readonly label = "email";
  /** Answers that could not be read as an address. */
  readonly #unread = new Set<string>();
  readonly #boxFor: (address: string) => string;

  constructor(dice: Dice) {
    const next = inTurn(BOXES, dice);
    this.#boxFor = remembered(next);
  }

  /** An address shows itself wherever it stands. */
  noteField(): void {}

  noteSpeech(text: string, { kind }: Expectation): void {
    const isAttempt = kind === "email" && /\b(?:at|dot)\b|@/i.test(text) && !text.includes("?");
    if (isAttempt && this.spansIn(text).length === 0) this.#unread.add(text.trim());
  }

  spansIn(text: string): Span[] {
    const tokens = DICTATED.test(text) ? tokenise(text) : [];
    const dictated = findEmails(tokens).flatMap(({ value, from, to }) => {
      // With no lead-in, the reader takes all that comes before the "at", and that may be whole sentences.
      const sign = tokens.findIndex(({ word, gap }, at) => at >= from && (word === "at" || gap.includes("@")));
      const stop = tokens.findLastIndex(({ word, gap }, at) => at < sign && word.length > 1 && /[.?!:]\s|\n/.test(gap));
      const span = { start: tokens[Math.max(from, stop + 1)]?.start ?? 0, end: tokens[to - 1]?.end ?? 0 };
      return text.slice(span.start, span.end).includes("@") && !/\bdot\b/i.test(text)
        ? []
        : { ...span, standIn: `${this.#boxFor(String(value))} at example dot com` };
    });
    const written = text.includes("@") ? text : "";
    return [
      ...spansOf(text, anyPhrase(this.#unread), ([answer]) => `${this.#boxFor(answer)} at example`),
      ...dictated,
      ...spansOf(written, WRITTEN, ([address]) => `${this.#boxFor(address.toLowerCase())}@example.com`),
    ];
  }
}
