import { cardinalWords, isNumberWord, NUMBER_WORDS, ordinalWords, SCALES } from "../reading/number-words.ts";
import { pausesAfter, type Reading, type Token, wordAt, wordSet } from "./tokens.ts";

const ORDINALS = new Map([...NUMBER_WORDS.values()].map((value) => [ordinalWords(value), value]));
const ZEROS = wordSet("oh o zero nought");
const REPEATS = new Map(Object.entries({ double: 2, triple: 3, treble: 3 }));
const HOMOPHONES = new Map(Object.entries({ won: 1, to: 2, too: 2, tree: 3, for: 4, fore: 4, ate: 8 }));
const BEFORE_PRONOUN_ONE = wordSet("the this that which first second third last other next new another any no every");
const AFTER_IDIOMATIC_ONE = wordSet("moment second sec minute more thing question");

export function isNumeric(word: string): boolean {
  return /^\d/.test(word) || isNumberWord(word);
}

function unitAt(tokens: readonly Token[], at: number): number | undefined {
  const value = NUMBER_WORDS.get(wordAt(tokens, at));
  return value !== undefined && value > 0 && value < 10 ? value : undefined;
}

/** Whether "one" here counts nothing: "one moment", "that one". */
export function isIdiomaticOne(tokens: readonly Token[], at: number): boolean {
  if (wordAt(tokens, at) !== "one" || isNumeric(wordAt(tokens, at + 1))) return false;
  const isPronoun = BEFORE_PRONOUN_ONE.has(wordAt(tokens, at - 1)) && !pausesAfter(tokens, at - 1);
  return isPronoun || AFTER_IDIOMATIC_ONE.has(wordAt(tokens, at + 1));
}

/** A number below a hundred. In dictation a pause ends it; elsewhere a pause is only a hesitation. */
export function readSmall(tokens: readonly Token[], at: number, dictated = false): Reading<number> | undefined {
  const word = wordAt(tokens, at);
  if (/^\d\d?$/.test(word)) return { value: Number(word), to: at + 1 };
  const value = NUMBER_WORDS.get(word);
  if (value === undefined) return undefined;
  const unit = value >= 20 && !(dictated && pausesAfter(tokens, at)) ? unitAt(tokens, at + 1) : undefined;
  return unit ? { value: value + unit, to: at + 2 } : { value, to: at + 1 };
}

/** The two digits that end a time, a year or a price: "oh five", "05", "forty five". */
export function readPair(tokens: readonly Token[], at: number): Reading<number> | undefined {
  const unit = ZEROS.has(wordAt(tokens, at)) ? unitAt(tokens, at + 1) : undefined;
  if (unit) return { value: unit, to: at + 2 };
  const small = readSmall(tokens, at);
  return small && (small.value >= 10 || /^\d\d$/.test(wordAt(tokens, at))) ? small : undefined;
}

export function readOrdinal(tokens: readonly Token[], at: number): Reading<number> | undefined {
  const word = wordAt(tokens, at);
  const value = /^\d\d?(?:st|nd|rd|th)$/.test(word) ? Number.parseInt(word, 10) : ORDINALS.get(word);
  if (value !== undefined) return { value, to: at + 1 };
  const tens = NUMBER_WORDS.get(word) ?? 0;
  const unit = ORDINALS.get(wordAt(tokens, at + 1)) ?? 10;
  return tens >= 20 && unit < 10 ? { value: tens + unit, to: at + 2 } : undefined;
}

/** A number whose scale words ("hundred", "thousand") are all below `limit`. */
function readScaled(
  tokens: readonly Token[],
  at: number,
  limit: number,
  dictated: boolean,
): Reading<number> | undefined {
  const word = wordAt(tokens, at);
  let read = readSmall(tokens, at, dictated);
  if (/^\d[\d,]*(?:\.\d+)?$/.test(word)) read = { value: Number(word.replaceAll(",", "")), to: at + 1 };
  else if (word === "a" && SCALES.has(wordAt(tokens, at + 1))) read = { value: 1, to: at + 1 };
  else if (SCALES.has(word) && limit === Infinity && !dictated) read = { value: 1, to: at };
  // Recognisers write "a hundred and twenty two" as "100 and 22" too.
  const isHundreds = read && !dictated && /^[1-9]00$/.test(word) && wordAt(tokens, at + 1) === "and";
  const tail = isHundreds ? readSmall(tokens, at + 2) : undefined;
  if (read && tail && !/^cents?$/.test(wordAt(tokens, tail.to))) read = { value: read.value + tail.value, to: tail.to };
  if (read && !dictated) read = withFraction(tokens, read);
  for (let floor = 0; read; ) {
    const scale = SCALES.get(wordAt(tokens, read.to)) ?? 0;
    if (scale <= floor || scale >= limit) break;
    const hasAnd = wordAt(tokens, read.to + 1) === "and";
    const rest = readScaled(tokens, read.to + (hasAnd ? 2 : 1), scale, dictated);
    // Dictated, "eight hundred five five five" is 800 555.
    const isNewGroup =
      dictated && !hasAnd && (pausesAfter(tokens, read.to) || (scale === 100 && (rest?.value ?? 0) < 10));
    const joins =
      rest && rest.value > 0 && rest.value < scale && !isNewGroup && !/^cents?$/.test(wordAt(tokens, rest.to));
    read = joins
      ? { value: read.value * scale + rest.value, to: rest.to }
      : { value: read.value * scale, to: read.to + 1 };
    floor = scale;
  }
  return read;
}

function withFraction(tokens: readonly Token[], whole: Reading<number>): Reading<number> {
  const next = wordAt(tokens, whole.to);
  // After a scale word, "and a half" is half of that scale.
  const half = (SCALES.get(wordAt(tokens, whole.to - 1)) ?? 1) / 2;
  if (next === "and" && wordAt(tokens, whole.to + 1) === "a" && wordAt(tokens, whole.to + 2) === "half") {
    return { value: whole.value + half, to: whole.to + 3 };
  }
  if (next !== "point" || !Number.isInteger(whole.value)) return whole;
  let digits = "";
  let to = whole.to + 1;
  for (let group = readDigitGroup(tokens, to, 0); group; group = readDigitGroup(tokens, to, 0)) {
    digits += group.value;
    to = group.to;
  }
  return digits ? { value: Number(`${whole.value}.${digits}`), to } : whole;
}

/** A quantity in words, figures or both: "a hundred and twenty two", "1,200", "1.5 million". */
export function readNumber(tokens: readonly Token[], at: number): Reading<number> | undefined {
  if (wordAt(tokens, at) === "point") {
    const fraction = withFraction(tokens, { value: 0, to: at });
    return fraction.to > at && !/^(?:this|that|the)$/.test(wordAt(tokens, at - 1)) ? fraction : undefined;
  }
  const whole = readScaled(tokens, at, Infinity, false);
  const read = whole && withFraction(tokens, whole);
  // Fifteen digits are exact in a double, and rounding to them removes the error in 1.1 × 100.
  return read && { value: Number(read.value.toPrecision(15)), to: read.to };
}

function readDigitGroup(tokens: readonly Token[], at: number, scaleLimit: number): Reading<string> | undefined {
  const word = wordAt(tokens, at);
  if (ZEROS.has(word)) return { value: "0", to: at + 1 };
  if (/^\d[\d,.]*$/.test(word) && !SCALES.has(wordAt(tokens, at + 1)))
    return { value: word.replace(/\D/g, ""), to: at + 1 };
  if (isIdiomaticOne(tokens, at)) return undefined;
  const read = readScaled(tokens, at, scaleLimit, true);
  return read && Number.isSafeInteger(read.value) ? { value: String(read.value), to: read.to } : undefined;
}

/** Digits as they are dictated, across pauses: "four one five, 555 oh one double two". */
export function readDigits(tokens: readonly Token[], at: number, maxWords = Infinity): Reading<string> | undefined {
  let value = "";
  let to = at;
  while (to - at < maxWords) {
    const word = wordAt(tokens, to);
    const times = REPEATS.get(word) ?? 1;
    const skips = times > 1 || (value !== "" && /^(?:dash|hyphen)$/.test(word));
    const group = readDigitGroup(tokens, skips ? to + 1 : to, 1e6);
    if (!group) break;
    value += group.value.charAt(0).repeat(times - 1) + group.value;
    to = group.to;
  }
  return value ? { value, to } : undefined;
}

const LEAD_INS = wordSet("it's is be that's just maybe about at say yes yeah okay");
/** A phone line drops the high frequencies that tell these apart. Between two digits they can be nothing else. */
const NEAR_MISSES = new Map(
  Object.entries({ three: "tree free", five: "fire fine bye hive", six: "sick sex", zero: "hero" }).flatMap(
    ([digit, words]) => words.split(" ").map((word) => [word, digit] as const),
  ),
);
const AFTER_NUMBER = wordSet("hundred thousand dollars bucks o'clock am pm");

/** Reads "to", "for" and "won" as numbers where an answer leaves them no other sense. "For two" stays as it is. */
export function withHomophones(tokens: readonly Token[], style: "quantity" | "clock" | "dictation"): Token[] {
  const isDigit = (at: number) =>
    /^\d$/.test(wordAt(tokens, at)) || ZEROS.has(wordAt(tokens, at)) || unitAt(tokens, at) !== undefined;
  const standsForNumber = (at: number) => {
    const [before, after] = [wordAt(tokens, at - 1), wordAt(tokens, at + 1)];
    const opens = at === 0 || LEAD_INS.has(before);
    const closes = after === "" || after === "please";
    if (style === "dictation") {
      const inRun =
        (opens || isNumeric(before) || isDigit(at - 1) || HOMOPHONES.has(before)) &&
        (closes || isNumeric(after) || isDigit(at + 1) || HOMOPHONES.has(after));
      return inRun && (isDigit(at - 1) || isDigit(at + 1) || (opens && closes));
    }
    if (style === "clock" && at === 0 && /^(?:fifteen|thirty|forty)$/.test(after)) return true;
    return (opens || (NUMBER_WORDS.get(before) ?? 0) >= 20) && (closes || AFTER_NUMBER.has(after));
  };
  return tokens.map((token, at) => {
    const nearMiss = style === "dictation" && isDigit(at - 1) && isDigit(at + 1) && NEAR_MISSES.get(token.word);
    if (nearMiss) return { ...token, word: nearMiss };
    const value = HOMOPHONES.get(token.word);
    return value && standsForNumber(at) ? { ...token, word: cardinalWords(value) } : token;
  });
}
