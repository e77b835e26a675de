import type { Expectation } from "../turns/expectation.ts";

export interface Span {
  start: number;
  end: number;
  standIn: string;
}

/** One kind of personal detail. It is told of a whole call first, and then finds what it has learned in any text. */
export interface Detail {
  label: string;
  /** `key` and `parent` are in lower-case words, as in "date of birth". */
  noteField(value: string, key: string, parent: string): void;
  noteSpeech(text: string, expected: Expectation): void;
  spansIn(text: string): Span[];
}

/** Gives a whole number below `limit`. It knows nothing of the real values, so no stand-in can be worked back. */
export type Dice = (limit: number) => number;

export function diceOf(seed: string): Dice {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16_777_619), 2_166_136_261);
  return (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Gives each key one stand-in, made when it is first wanted. */
export function remembered(make: (key: string, count: number) => string): (key: string) => string {
  const made = new Map<string, string>();
  return (key) => {
    const standIn = made.get(key) ?? make(key, made.size);
    made.set(key, standIn);
    return standIn;
  };
}

/** Takes from a list in turn, from a chance place on. */
export function inTurn(list: readonly string[], dice: Dice): () => string {
  let at = dice(list.length);
  return () => list[at++ % list.length] ?? "";
}

export function spansOf(text: string, pattern: RegExp, standInFor: (match: RegExpExecArray) => string): Span[] {
  return [...text.matchAll(pattern)].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
    standIn: standInFor(match),
  }));
}

/** A pattern for some thousand characters in a row cannot be compiled, so a long phrase is matched piece by piece. */
const PIECE = /(?<!\S)\S(?:.{0,498}\S)?(?!\S)/gsu;

/** Matches any of the phrases as whole words, in any case. With none, it matches nothing. */
export function anyPhrase(phrases: Iterable<string>): RegExp {
  const escaped = [...phrases]
    .flatMap((phrase) => phrase.match(PIECE) ?? [])
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return new RegExp(`(?<![\\p{L}\\d])(?:${escaped.join("|") || "(?!)"})(?![\\p{L}\\d])`, "giu");
}
