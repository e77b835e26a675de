import { isFunctionWord, plainWords, sentences } from "#language";
import { KEY_WORD, withSayMended } from "./cues.ts";
import { KEYS } from "./menu-options.ts";

/** Every menu has these words, so they tell no prompt from another. */
const STOCK = new Set(
  "a i please press pressed dial select say enter key keypad now followed pound hash sign can would like want wish about you're you'd menu option options following choose".split(
    " ",
  ),
);
const PRESSED = new RegExp(`\\b(?:press(?:ed)?|dial|select)(?: or say)? (?:the )?(${KEY_WORD})\\b`, "g");
const NUMERAL = /^(?:zero|one|two|three|four|five|six|seven|eight|nine)$/;
const KEY = /[\d*#]/;
/** An edit that involves a key is never allowed. */
const FORBIDDEN = 1000;

export const isKey = (term: string) => KEY.test(term);

/** The words that tell a prompt from others, and its keys, in order: "For billing, press too" is `billing`, `2`. */
export function termsOf(text: string): string[] {
  return plainWords(withSayMended(text))
    .replace(PRESSED, (_, key) => KEYS[key] ?? key)
    .split(" ")
    .map((word) => (NUMERAL.test(word) ? (KEYS[word] ?? word) : word))
    .filter((word) => word && !STOCK.has(word) && !isFunctionWord(word));
}

/** Whether the phrase is among the terms heard. Recognition may get a letter in five wrong, up to `slips`, but no key. */
export function isHeard(phrase: readonly string[], heard: readonly string[], slips = Infinity): boolean {
  const wanted = [...phrase.join("")];
  const allowed = Math.min(slips, Math.max(0, Math.floor((wanted.length - 3) / 5)));
  const costs = wanted.map((letter) => (isKey(letter) ? FORBIDDEN : 1));
  // Sellers' algorithm: for each start of the phrase, the fewest edits with which it ends at the present letter.
  const edits = [0];
  for (const cost of costs) edits.push((edits.at(-1) ?? 0) + cost);
  for (const letter of heard.join("")) {
    const skip = isKey(letter) ? FORBIDDEN : 1;
    let diagonal = 0;
    for (const [at, cost] of costs.entries()) {
      const before = edits[at + 1] ?? 0;
      const swap = letter === wanted[at] ? 0 : Math.max(cost, skip);
      edits[at + 1] = Math.min(diagonal + swap, before + skip, (edits[at] ?? 0) + cost);
      diagonal = before;
    }
    if (wanted.length > 0 && (edits.at(-1) ?? 0) <= allowed) return true;
  }
  return false;
}

/** The words that two prompts share, in any order, as a share of the shorter one's, or of the longer one's. */
export function overlapOf(a: readonly string[], b: readonly string[], of: "shorter" | "longer" = "shorter"): number {
  const stemsOf = (terms: readonly string[]) => new Set(terms.flatMap((term) => (isKey(term) ? [] : term.slice(0, 5))));
  const [first, second] = [stemsOf(a), stemsOf(b)];
  const shared = [...first].filter((stem) => second.has(stem)).length;
  return shared / Math.max(1, Math[of === "shorter" ? "min" : "max"](first.size, second.size));
}

/** Whether words that were heard are all or part of a prompt. Two menus of one company share fewer of theirs. */
export function resembles(heard: readonly string[], prompt: readonly string[]): boolean {
  return overlapOf(heard, prompt) >= 0.6;
}

/** Whether two labels are one option's, as recognition gave it at two times. */
export function isSameOption(a = "", b = ""): boolean {
  return isHeard(termsOf(a), termsOf(b), 2) && isHeard(termsOf(b), termsOf(a), 2);
}

/** A prompt's greeting, and the rest from the sentence that first offers or asks for something. */
export function partsOf(prompt: string): { greeting: string; body: string } {
  const all = sentences(withSayMended(prompt));
  const at = all.findIndex((sentence) => /\b(?:press|dial|select|say|enter)\b/i.test(sentence));
  // Recognition may put a full stop between a label and its key.
  const start = Math.max(0, /^(?:please )?press\W+\w+\W*$/i.test(all[at] ?? "") ? at - 1 : at);
  return { greeting: all.slice(0, start).join(" "), body: all.slice(start).join(" ") };
}
