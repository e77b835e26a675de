import { distance } from "fastest-levenshtein";
import { capitalised } from "../reading/rule.ts";
import { hasCommonEnding, isCommonWord } from "./common-words.ts";
import { isNumeric } from "./number-reader.ts";
import { readLetter } from "./spelling.ts";
import { pausesAfter, phraseReader, type Reading, scan, type Token, wordAt, wordSet } from "./tokens.ts";
import type { Mention } from "./value.ts";

const readNaming =
  phraseReader(`my name is, my name's, my names, the name is, the name's, my full name is, my first name is,
  under the name, under the name of`);
const readIntroduction = phraseReader("this is, it's, it is, i'm, i am, you're speaking with, you're speaking to");
const readAnswerLeadIn = phraseReader(
  "name is, name's, first name, first name is, that's, that would be, call me, under, it's under, it's for",
);
const readSurnameLeadIn = phraseReader(`last name, last name is, my last name is, and my last name is, and last name,
  and the last name is, surname, surname is, my surname is`);
const readSpellingLeadIn = phraseReader("that's, that is, it's, spelled, spelt, that's spelled, it's spelled");

const TITLES = wordSet("mr mrs ms miss mister missus dr doctor");
const OPENERS = wordSet("yes yeah sure okay ok oh well so hi hello no sorry actually mean");
const AFTER_BARE_NAME = wordSet("and here speaking please thanks thank no sorry not i i'd i'm calling");
const ALSO_NAMES = wordSet("will may");
const NEVER_NAMES = /^(?:i|i'\w+|ok|\w{3,6}day)$/;
const MAX_WORDS = 4;

/** How firmly the words before it promise a name. */
type Promised = "named" | "answer" | "maybe";

/** One spelled word. In "J-O L-E-E" the missing hyphen ends it. */
function readSpelling(tokens: readonly Token[], at: number): Reading<string> | undefined {
  const hyphenated = tokens[at]?.gap === "-";
  let value = "";
  let to = at;
  for (let letter = readLetter(tokens, to); letter; letter = readLetter(tokens, to)) {
    value += letter.value;
    to = letter.to;
    if (hyphenated && tokens[to - 1]?.gap !== "-") break;
  }
  return value.length > 1 ? { value, to } : undefined;
}

function titleCase(raw: string): string {
  if (/^\p{Lu}.*\p{Ll}/u.test(raw)) return raw;
  return capitalised(raw.toLowerCase()).replace(/(?<=^[OD]['’]|^Mc)\p{Ll}/u, (letter) => letter.toUpperCase());
}

/** A spelling replaces the word that it spells, and otherwise adds one. */
function addSpelling(words: string[], spelled: string): void {
  const differences = words.map((word) => distance(word.toLowerCase().replace(/\P{L}/gu, ""), spelled));
  const least = Math.min(...differences);
  if (least === 0 || words.join("").toLowerCase() === spelled) return;
  if (least <= spelled.length / 2) words[differences.indexOf(least)] = titleCase(spelled);
  else words.push(titleCase(spelled));
}

function isNameWord(
  tokens: readonly Token[],
  at: number,
  promised: Promised,
  isFirst: boolean,
  cased: boolean,
): boolean {
  const word = wordAt(tokens, at);
  if (!/^\p{L}/u.test(word) || isNumeric(word) || NEVER_NAMES.test(word) || /..'s$/.test(word)) return false;
  const hasCapital = cased && /^\p{Lu}/u.test(tokens[at]?.raw ?? "");
  const isProperNoun = hasCapital && !pausesAfter(tokens, at - 1);
  if (ALSO_NAMES.has(word)) {
    const isVerb = /^(?:i|you|we|it|that|be|have|need)$/.test(wordAt(tokens, at + 1)) && !pausesAfter(tokens, at);
    return !isVerb && (isProperNoun || promised !== "maybe");
  }
  if (isProperNoun) return true;
  if (isCommonWord(word)) return false;
  if (isFirst && promised === "named") return true;
  // A recogniser that writes capitals would have given one to a name.
  if (cased && !hasCapital && promised === "maybe") return false;
  const opensFullName = hasCapital && !pausesAfter(tokens, at) && /^\p{Lu}\p{Ll}/u.test(tokens[at + 1]?.raw ?? "");
  return opensFullName || !hasCommonEnding(word);
}

function readName(tokens: readonly Token[], start: number, promised: Promised, cased: boolean) {
  const from = TITLES.has(wordAt(tokens, start)) ? start + 1 : start;
  const words: string[] = [];
  let to = from;
  while (to < from + 80) {
    const isFirst = words.length === 0;
    const spelling = readSpelling(tokens, readSpellingLeadIn(tokens, to) ?? to);
    if (spelling) {
      addSpelling(words, spelling.value);
      to = spelling.to;
      continue;
    }
    const surnameAt = isFirst ? undefined : readSurnameLeadIn(tokens, to);
    const at = surnameAt ?? to;
    if (words.length >= MAX_WORDS || !isNameWord(tokens, at, surnameAt ? "named" : promised, isFirst || at > to, cased))
      break;
    // After a pause, a word still belongs to the name only if it does not begin a sentence of its own.
    const afterPause = !isFirst && at === to && pausesAfter(tokens, at - 1) && wordAt(tokens, at - 1).length > 1;
    const restarts = wordAt(tokens, at) === wordAt(tokens, at - 1);
    if (afterPause && !restarts && !pausesAfter(tokens, at) && wordAt(tokens, at + 1) !== "and") break;
    const word = titleCase(tokens[at]?.raw ?? "");
    if (!isFirst && tokens[at - 1]?.gap === "-") words.push(`${words.pop()}-${word}`);
    else if (words.at(-1) !== word) words.push(word);
    to = at + 1;
  }
  return words.some((word) => word.length > 1) ? { value: words.join(" "), from, to } : undefined;
}

export function findNames(tokens: readonly Token[], asked: boolean): Mention[] {
  const cased =
    tokens.some(({ raw }) => /^\p{Lu}\p{Ll}|^I\b/u.test(raw)) && tokens.some(({ raw }) => /\p{Ll}/u.test(raw));
  return scan(tokens, (at): Mention | undefined => {
    const named = readNaming(tokens, at);
    const introduced = named ?? readIntroduction(tokens, at);
    const name = introduced && readName(tokens, introduced, named ? "named" : "maybe", cased);
    // "It's" introduces a speaker only as they begin to speak.
    const isMidSpeech = /^it/.test(wordAt(tokens, at)) && at > 0 && !OPENERS.has(wordAt(tokens, at - 1));
    if (name) return { ...name, evident: !isMidSpeech };
    const answerAt = asked ? (readAnswerLeadIn(tokens, at) ?? readSurnameLeadIn(tokens, at)) : undefined;
    if (answerAt === undefined && at > 0 && !OPENERS.has(wordAt(tokens, at - 1))) return undefined;
    const bare = readName(tokens, answerAt ?? at, answerAt ? "maybe" : "answer", cased);
    const standsAlone = bare && (pausesAfter(tokens, bare.to - 1) || AFTER_BARE_NAME.has(wordAt(tokens, bare.to)));
    return standsAlone ? { ...bare, evident: false } : undefined;
  });
}
