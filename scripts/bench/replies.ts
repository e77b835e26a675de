import { randomInt } from "node:crypto";
import type { RecordedTurn } from "../recordings.ts";

const ONSETS = "B Br Ch D Dr F Fl G Gr H J K Kr L M N P Pr R S Sh St T Tr V W Z".split(" ");
const NAMES = ONSETS.flatMap((onset) =>
  [..."aeiou"].flatMap((vowel) =>
    [..."bdlmnrtv"].flatMap((middle) =>
      ["a", "o", "y", "an", "en", "er", "is"].map((end) => onset + vowel + middle + end),
    ),
  ),
);
const QUESTION = /\b(?:what|which|how|when|where|is there|(?:can|could|would|may|do|did) (?:i|you))\b/;

const unused: string[] = [];

/** A made-up name of two syllables. None comes again until all 7,560 have been used. */
export function freshName(): string {
  if (unused.length === 0) unused.push(...NAMES);
  return unused.splice(randomInt(unused.length), 1).join();
}

/**
 * The human agent's next line, with the end punctuation that transcripts lack. It opens with a random name, so that no
 * first word can be cached, and every second one starts with a short sentence. A call that `isReplayed` has the name
 * in every sentence, so that none can be cached.
 */
export function replyTokens({ reply }: RecordedTurn, index: number, isReplayed = false): string[] {
  const name = freshName();
  const lines = reply.length > 0 ? reply : ["thank you for calling"];
  const [first = "", ...rest] = lines.map(
    (line) => line + (isReplayed ? ` ${name}` : "") + (QUESTION.test(line) ? "?" : "."),
  );
  const capital = (line: string) => line.charAt(0).toUpperCase() + line.slice(1);
  const opening = index % 2 === 0 ? `${name} thank you. ${capital(first)}` : `${name} ${first}`;
  return [opening, ...rest.map(capital)].join(" ").match(/\s*[^\s.?]+|[.?]/g) ?? [];
}
