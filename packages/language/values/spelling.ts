import { isCommonWord } from "./common-words.ts";
import { readDigits } from "./number-reader.ts";
import { pausesAfter, type Reading, scan, type Token, wordAt, wordSet, wordsBetween } from "./tokens.ts";
import type { Mention } from "./value.ts";

const ALPHABET_WORDS = wordSet(`alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima
  mike november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu`);
/** What a recogniser may write for a letter's name. */
const LETTER_NAMES = new Map(
  Object.entries({
    b: "bee be",
    c: "see sea",
    d: "dee",
    g: "gee",
    h: "aitch",
    i: "eye",
    j: "jay",
    k: "kay",
    l: "el",
    m: "em",
    n: "en",
    o: "oh",
    p: "pee",
    q: "cue queue",
    r: "are",
    t: "tee tea",
    u: "you",
    x: "ex",
    y: "why",
    z: "zee zed",
  }).flatMap(([letter, names]) => names.split(" ").map((name) => [name, letter] as const)),
);
const AFTER_PRONOUN_I = wordSet("need want would have am was think don't said mean can");

const isLetter = (word: string) => /^\p{L}$/u.test(word);

/** One letter, by itself, doubled, by its name or with an example: "double L", "B as in boy", "bravo". */
export function readLetter(tokens: readonly Token[], at: number): Reading<string> | undefined {
  const prefix = /^(?:double|capital|lowercase|uppercase)$/.exec(wordAt(tokens, at))?.[0];
  const letterAt = prefix ? at + 1 : at;
  const [before, word, after] = [wordAt(tokens, at - 1), wordAt(tokens, letterAt), wordAt(tokens, letterAt + 1)];
  if (word === "i" && AFTER_PRONOUN_I.has(after)) return undefined;
  const isAmongWords = ALPHABET_WORDS.has(word) && [before, after].some((other) => ALPHABET_WORDS.has(other));
  const isAmongLetters = isLetter(before) && (isLetter(after) || after === "" || LETTER_NAMES.has(after));
  const named = isAmongLetters ? LETTER_NAMES.get(word) : undefined;
  const heard = isLetter(word) ? word : isAmongWords ? word.charAt(0) : named;
  if (!heard) return undefined;

  // The example is there because the letter is easily misheard, so it is the example that counts.
  const [, link = "", initial] =
    /^(as in|like|for) (\p{L})\p{L}/u.exec(wordsBetween(tokens, letterAt + 1, letterAt + 4)) ?? [];
  const letter = link === "as in" || initial === heard ? initial : undefined;
  const to = letterAt + 1 + (letter ? link.split(" ").length + 1 : 0);
  return { value: (letter ?? heard).repeat(prefix === "double" ? 2 : 1), to };
}

/** A recogniser runs letters together, as in "NZXL31" and "Ste-p-h-e-n". */
function readChunk(tokens: readonly Token[], at: number): Reading<string> | undefined {
  const { word = "", raw = "", gap = " " } = tokens[at] ?? {};
  const isJoined = (gap === "-" || gap === "" || tokens[at - 1]?.gap === "-") && tokens.length > 1;
  const isRun = raw === raw.toUpperCase() || !/[aeiouy]/.test(word) || (isJoined && !isCommonWord(word));
  return /^\p{L}+$/u.test(word) && word.length > 1 && word !== "ok" && isRun ? { value: word, to: at + 1 } : undefined;
}

/** A letter, a run of letters or a run of digits. "Oh" and "O" are a zero only beside another digit and no letter. */
export function readCharacters(tokens: readonly Token[], at: number): Reading<string> | undefined {
  const digits = readDigits(tokens, at);
  const isLetterO = /^oh?$/.test(wordAt(tokens, at)) && (wordAt(tokens, at) === "o" || digits?.to === at + 1);
  return (isLetterO ? undefined : digits) ?? readLetter(tokens, at) ?? readChunk(tokens, at);
}

/** Words and codes that are spelled out, in capitals. "Space" parts two words. */
export function findSpellings(tokens: readonly Token[]): Mention[] {
  const spelled = scan(tokens, (from): Mention | undefined => {
    let value = "";
    let to = from;
    for (let part = readCharacters(tokens, to); part; part = readCharacters(tokens, to)) {
      const link = /^(?:space|dash|hyphen)$/.exec(wordAt(tokens, part.to))?.[0];
      const goesOn = link && readCharacters(tokens, part.to + 1);
      value += part.value + (goesOn ? (link === "space" ? " " : "-") : "");
      to = goesOn ? part.to + 1 : part.to;
    }
    return value.length > 1 ? { value: value.toUpperCase(), from, to, evident: false } : undefined;
  });
  if (spelled.length > 0) return spelled;
  // The recogniser may have put the letters together itself.
  const word = wordAt(tokens, 0);
  const isLoneWord = /^\p{L}{2,}$/u.test(word) && pausesAfter(tokens, 0) && tokens.length === 1 && !isCommonWord(word);
  return isLoneWord ? [{ value: word.toUpperCase(), from: 0, to: 1, evident: false }] : [];
}
