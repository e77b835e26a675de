import type { CallEvent, Json } from "#core";
import { CARD_LENGTH, isWholeCard, SECRET_PLACEHOLDER } from "#language";

const PLACEHOLDER_NAME = /\bSECRET\d+\b/g;
const DIGITS = "7391582640";

/** Drafts of a secret take numbers too, so its placeholder's number can differ from one run to the next. */
export function withoutSecretNumbers(text: string): string {
  return text.replace(PLACEHOLDER_NAME, "SECRET");
}

export function placeholdersOf(text: string): string[] {
  return [...new Set(text.match(PLACEHOLDER_NAME))];
}

export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, leaf: Json) => (typeof leaf === "string" ? change(leaf) : leaf));
}

/** Made-up digits, which differ from one placeholder to the next. A card's are valid if the real ones were. */
export function standInDigits(number: number, length: number, isInvalid = false): string {
  const digits = Array.from({ length }, (_, index) => DIGITS[(number + index * 3) % DIGITS.length]).join("");
  if (length < CARD_LENGTH - 1) return digits;
  const stem = `${length === CARD_LENGTH ? "41" : "37"}${digits.slice(3)}`;
  return [...DIGITS].map((last) => stem + last).find((card) => isWholeCard(card) !== isInvalid) ?? digits;
}

/** Puts made-up digits in the place of each secret that the far side gave in this call. The real ones are gone. */
export function standInsFor(log: readonly CallEvent[]): (text: string) => string {
  const known = new Map<string, string>();
  for (const event of log) {
    const text = "text" in event ? event.text : event.type === "tool_result" ? JSON.stringify(event.result) : "";
    for (const [, number = "", length, isInvalid] of `${text} ${"keys" in event ? event.keys : ""}`.matchAll(
      SECRET_PLACEHOLDER,
    ))
      if (length) known.set(number, standInDigits(Number(number), Number(length), isInvalid !== undefined));
  }
  return (text) => text.replace(SECRET_PLACEHOLDER, (placeholder, number: string) => known.get(number) ?? placeholder);
}
