import { readDigits } from "./number-reader.ts";
import { pausesAfter, phraseReader, scan, type Token, wordAt, wordSet, wordsBetween } from "./tokens.ts";
import type { Mention } from "./value.ts";

const OPENERS = wordSet("oh well so okay ok yes yeah sure right alright");
const readCarrier = phraseReader("it's, it is, that's, that is, that would be, it would be, that'd be");
/** Only a noun that labels an answer makes a carrier: "my card is broken" is an answer as it stands. */
const LABELS = wordSet("address email mail name number code reason message note answer question problem issue");
const LABELLED = /^(?:the|my|our) (?:\S+ ){0,4}?(\S+) (?:is|would be)(?: that)?(?= |$)/;
/** Fewer number words in a row are a quantity, and stay as they were said. */
const MIN_DICTATED = 3;

/** The text of a stretch of tokens, with dictated digits as figures. */
function written(tokens: readonly Token[], text: string): string {
  const runs = scan(tokens, (from) => {
    const run = readDigits(tokens, from);
    return run && { ...run, from };
  }).filter(({ value, from, to }) => to - from >= MIN_DICTATED && value.length === to - from);
  let result = "";
  let copied = tokens[0]?.start;
  for (const { value, from, to } of runs) {
    result += text.slice(copied, tokens[from]?.start) + value;
    copied = tokens[to - 1]?.end;
  }
  return result + text.slice(copied, tokens.at(-1)?.end);
}

/** Where an answer proper begins, after "yes, the address is" and the like. */
export function answerStart(tokens: readonly Token[], ownLabel?: string): number {
  const readLabel = (at: number) => {
    const [phrase, noun = ""] = LABELLED.exec(wordsBetween(tokens, at, at + 9)) ?? [];
    return phrase && (LABELS.has(noun) || noun === ownLabel) ? at + phrase.split(" ").length : undefined;
  };
  const afterCarrier = (at: number) => readLabel(at) ?? readCarrier(tokens, at);
  let from = 0;
  while (from < tokens.length - 1 && OPENERS.has(wordAt(tokens, from))) {
    if (!pausesAfter(tokens, from) && !OPENERS.has(wordAt(tokens, from + 1)) && !afterCarrier(from + 1)) break;
    from++;
  }
  return afterCarrier(from) ?? from;
}

export function findText(tokens: readonly Token[], text: string, ownLabel: string | undefined): Mention[] {
  const from = answerStart(tokens, ownLabel);
  if (from >= tokens.length) return [];
  return [{ value: written(tokens.slice(from), text), from, to: tokens.length, evident: false }];
}
