import { type CallEvent, dateOf, ERRAND_TOOL, type Errand, keysOf } from "#core";
import { digitRuns, plainWords, SECRET_PLACEHOLDER, sentences, valueAt } from "#language";

/** Fewer digits in a row are a key, or two that recognition has run together. */
const MIN_DIGITS = 3;
const SUM_OR_DATE =
  /[$€£@]|\b(?:dollars?|cents|january|february|march|april|may \d+|june|july|august|september|october|november|december)\b/i;
/** How a menu reads out what it has on file. */
const ON_FILE =
  /\b(?:you (?:entered|said)|i (?:heard|found|see|have)|(?<!\bif )your (?!call\b)(?:\w+ ){1,3}(?:is|was)|ending (?:in|with))\b/;

/** All that the call could give, by name: the errand's facts, its secrets' placeholders, and the owner's answers. */
export function factsIn(log: readonly CallEvent[], errand: Errand): [string, string][] {
  const given = log.flatMap((event): [string, string][] => {
    if (event.type !== "tool_result" || event.result.status !== "ok") return [];
    const start = log.find((each) => each.type === "tool_start" && each.run === event.run);
    const isAnswer = start?.type === "tool_start" && start.name === ERRAND_TOOL.askOwner;
    return isAnswer ? [[String(valueAt(start.args, "fact")), String(event.result.value)]] : [];
  });
  return [...Object.entries({ ...errand.facts, ...errand.secrets }), ...given];
}

/** A prompt without its sentences about one customer, since a route serves every task for the company. */
export function impersonal(prompt: string, values: readonly string[]): string {
  const known = values.filter((value) => !keysOf(value) && !dateOf(value)).map(plainWords);
  const isPersonal = (sentence: string) => {
    const words = plainWords(sentence);
    return (
      sentence.search(SECRET_PLACEHOLDER) >= 0 ||
      SUM_OR_DATE.test(sentence) ||
      ON_FILE.test(words) ||
      digitRuns(sentence.replace(/\b(?:to|too|for)\b/gi, ";")).some(({ digits }) => digits.length >= MIN_DIGITS) ||
      known.some((value) => value.length > 2 && ` ${words} `.includes(` ${value} `))
    );
  };
  return sentences(prompt)
    .filter((sentence) => !isPersonal(sentence))
    .join(" ");
}
