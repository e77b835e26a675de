import { findAddresses } from "./address.ts";
import { findMoney, findNumbers } from "./amounts.ts";
import { findChoices } from "./choices.ts";
import { withoutCorrected } from "./corrections.ts";
import { findDates, withoutDates } from "./dates.ts";
import { findDigits } from "./digits.ts";
import { findEmails } from "./email.ts";
import { findText } from "./free-text.ts";
import { findNames } from "./names.ts";
import { withHomophones } from "./number-reader.ts";
import { findSpellings } from "./spelling.ts";
import { findTimes } from "./times.ts";
import { type Token, tokenise } from "./tokens.ts";
import type { Mention, Value, ValueContext, ValueSpec } from "./value.ts";
import { findYesNo } from "./yes-no.ts";

export interface FoundValue {
  value: Value;
  start: number;
  end: number;
}

function findMentions(
  text: string,
  tokens: readonly Token[],
  spec: ValueSpec,
  { today, asked }: ValueContext,
): Mention[] {
  const numeric = (style: Parameters<typeof withHomophones>[1]) =>
    withoutDates(asked ? withHomophones(tokens, style) : tokens);
  switch (spec.kind) {
    case "number":
      return findNumbers(numeric("quantity"), text);
    case "money":
      return findMoney(numeric("quantity"), text);
    case "time":
      return findTimes(numeric("clock"), spec.earliestHour);
    case "digits":
      return findDigits(numeric("dictation"), spec.length);
    case "date":
      return findDates(tokens, today, spec.past ?? false);
    case "name":
      return findNames(tokens, asked);
    case "spelling":
      return findSpellings(tokens);
    case "email":
      return findEmails(tokens);
    case "address":
      return findAddresses(withHomophones(tokens, "dictation"));
    case "choice":
      return findChoices(asked ? withHomophones(tokens, "quantity") : tokens, spec.options ?? [], asked);
    case "yes_no":
      return findYesNo(tokens);
    case "text":
      return findText(tokens, text, spec.label);
  }
}

/** The values of one kind in a transcript, in order, without those that the speaker rejected or corrected. */
export function findValues(text: string, spec: ValueSpec, context: ValueContext): FoundValue[] {
  const tokens = tokenise(text);
  const mentions = findMentions(text, tokens, spec, context);
  // These two are judged on the whole answer, negations included.
  const standing = spec.kind === "yes_no" || spec.kind === "text" ? mentions : withoutCorrected(tokens, mentions);
  return standing.flatMap(({ value, from, to, evident }) => {
    const [first, last] = [tokens[from], tokens[to - 1]];
    const isKnown = value !== undefined && !(typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER);
    return isKnown && (evident || context.asked) && first && last ? [{ value, start: first.start, end: last.end }] : [];
  });
}
