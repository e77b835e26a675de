import { isFunctionWord } from "./common-words.ts";
import { answerStart } from "./free-text.ts";
import { readDigits, withHomophones } from "./number-reader.ts";
import { STATES, STREET_TYPES } from "./regions.ts";
import { phraseReader, type Token, tokenise, wordAt, wordSet, wordsBetween } from "./tokens.ts";
import type { Mention } from "./value.ts";

const SHORT_TYPES = new Map(
  Object.entries({ st: "street", ave: "avenue", rd: "road", blvd: "boulevard", apt: "apartment" }),
);
const UNITS = wordSet("apartment suite unit flat");
const MAX_STREET_WORDS = 4;
const MAX_HOUSE_DIGITS = 6;
const ZIP_LENGTH = 5;
/** No number in an address takes more words. */
const MAX_NUMBER_WORDS = 20;
const readState = phraseReader(STATES.join(",").toLowerCase());
/** Words between the parts of an address that are no part of it. */
const readGlue = phraseReader(
  `that's in, that is in, it's in, it's, that's, in, and, the city is, the town is, the state is, the zip code is,
  the zip is, zip code is, zip code, zip, the postal code is, postal code, the postcode is, postcode, please, thanks, thank you`,
);

/** `place` is the town with any region but a state. */
interface Parts {
  street: string[];
  place: string[];
  state: string[];
  code: string;
}

const spelledOut = (word: string) => SHORT_TYPES.get(word) ?? word;
const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
const isType = (word: string) => STREET_TYPES.includes(spelledOut(word));

/** "12 Mill Lane, apartment 4" or "P.O. box 12". */
function readStreet(tokens: readonly Token[], at: number): { words: string[]; to: number } | undefined {
  const box = /^(?:po|p o|post office) box\b/.exec(wordsBetween(tokens, at, at + 3));
  const house = readDigits(tokens, at + (box?.[0].split(" ").length ?? 0), MAX_NUMBER_WORDS);
  if (!house || house.value.length > MAX_HOUSE_DIGITS) return undefined;
  if (box) return { words: ["PO", "Box", house.value], to: house.to };
  const name = tokens.slice(house.to, house.to + MAX_STREET_WORDS + 1);
  // The first word is the name, as in "Court Street".
  const last = name.findIndex(({ word }, index) => index > 0 && isType(word));
  // "Two on the way" and "fifty dollars to drive there" are no streets.
  const isNoName = ({ word }: Token) => word.length > 1 && isFunctionWord(word);
  if (last < 0 || name.slice(0, last).some(isNoName)) return undefined;
  // A number before the house's own is a false start.
  if (name.slice(0, last - 1).some((_, index) => readDigits(name, index))) return undefined;
  const words = [house.value, ...name.slice(0, last).map(({ raw }) => raw), spelledOut(wordAt(name, last))];
  const to = house.to + last + 1;
  const kind = spelledOut(wordAt(tokens, to));
  const unit = UNITS.has(kind) ? readDigits(tokens, to + (wordAt(tokens, to + 1) === "number" ? 2 : 1)) : undefined;
  if (!unit) return { words, to };
  const letter = /^[a-h]$/.exec(wordAt(tokens, unit.to))?.[0] ?? "";
  return { words: [...words, kind, unit.value + letter.toUpperCase()], to: unit.to + letter.length };
}

function partsOf(tokens: readonly Token[], from: number): Parts {
  const street = readStreet(tokens, from);
  const parts: Parts = { street: street?.words ?? [], place: [], state: [], code: "" };
  for (let at = street?.to ?? from; at < tokens.length; ) {
    const stateEnd = readState(tokens, at);
    // After a state, the "to" of "to 9665" can only be a digit.
    const first = tokens.slice(at, at + 1);
    const later = tokens.slice(at + 1, at + MAX_NUMBER_WORDS);
    const rest = [...(parts.state.length > 0 ? withHomophones(first, "dictation") : first), ...later];
    const digits = readDigits(rest, 0);
    const glueEnd = readGlue(tokens, at);
    const end = stateEnd ?? (digits ? at + digits.to : (glueEnd ?? at + 1));
    const words = tokens.slice(at, end).map(({ raw }) => raw);
    at = end;
    if (glueEnd) continue;
    // What looked like the end was a name's start, as in "Kansas City", or part of a code that has letters.
    if (!digits || parts.code) parts.place.push(...parts.state.splice(0), ...(parts.code ? [parts.code] : []));
    // "Oh, zero two five four one" opens with an exclamation.
    const code =
      digits?.value.length === ZIP_LENGTH + 1 && /^oh$/i.test(words[0] ?? "") ? digits.value.slice(1) : digits?.value;
    parts.code = code ?? "";
    if (stateEnd) parts.state = words;
    else if (!digits) parts.place.push(...words);
  }
  return parts;
}

function written({ street, place, state, code }: Parts): string {
  const names = [street, place, state].map((words) => words.map(capitalised).join(" ")).filter(Boolean);
  return [names.join(", "), code.replace(/^(\d{5})(\d{4})$/, "$1-$2")].filter(Boolean).join(" ");
}

const dictated = (text: string) => withHomophones(tokenise(text), "dictation");

export function findAddresses(tokens: readonly Token[]): Mention[] {
  const streetAt = tokens.findIndex((_, at) => readStreet(tokens, at));
  const from = streetAt < 0 ? answerStart(tokens) : streetAt;
  const parts = partsOf(tokens, from);
  // With no street that is known, only a number tells an address from any other remark.
  const isAddress = streetAt >= 0 || readDigits(tokens, from) !== undefined;
  return isAddress ? [{ value: written(parts), from, to: tokens.length, evident: streetAt >= 0 }] : [];
}

/** What an address still lacks. In the United States, that is known to be a ZIP code. */
export function lackOfAddress(address: string): "town" | "code" | "zip" | undefined {
  const { street, place, state, code } = partsOf(dictated(address), 0);
  if (street.length === 0) return undefined;
  if (place.length + state.length === 0 && !code) return "town";
  if (state.length > 0) return code.length < ZIP_LENGTH ? "zip" : undefined;
  return code || /\d/.test(place.join("")) ? undefined : "code";
}

/** An address with more of it, or with a new street or postal code. Gives nothing if the words hold none of those. */
export function amendedAddress(address: string, text: string, isContinued: boolean): string | undefined {
  const tokens = dictated(text);
  const old = partsOf(dictated(address), 0);
  const [street] = findAddresses(tokens).filter(({ evident }) => evident);
  if (street) {
    const parts = partsOf(tokens, street.from);
    return written(
      parts.place.length + parts.state.length > 0 || parts.code ? parts : { ...old, street: parts.street },
    );
  }
  const { code } = partsOf(tokens, 0);
  if (isContinued) {
    const more = tokens.slice(answerStart(tokens));
    return written(partsOf([...dictated(written(code.length >= ZIP_LENGTH ? { ...old, code: "" } : old)), ...more], 0));
  }
  return code.length === ZIP_LENGTH && /\b(?:zip|code)\b/i.test(text) ? written({ ...old, code }) : undefined;
}
