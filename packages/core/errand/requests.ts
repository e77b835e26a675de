import { distance } from "fastest-levenshtein";
import { plainWords, sentences } from "#language";
import { keywordsOf, mentions, spokenName } from "./facts.ts";

/** How close each text is to the closest of the queries, in the order of the texts. */
export type Likeness = (queries: readonly string[], texts: readonly string[]) => Promise<number[]>;

const ASK =
  /\b(?:what(?:'s| is| was| are)|(?:can|could|may) (?:i|we) (?:please |also |just |first )*(?:have|get|take|ask for|grab|confirm|verify)|(?:give|tell|read) (?:me|us)|(?<!\b(?:i|we|me|i'll|we'll|i can|i will|me just) )(?:provide(?: me with)?|confirm|verify|repeat|spell|enter|key in|say|state)|(?:i|we|you(?=(?:'ll| will) also))(?:'ll| will|'d)? (?:also |just |still |first )*need|(?:i|we)(?:'ll| will) (?:meet|neat|knead)|do you (?:have|know)|^and) (?=(?:the|your|their|his|her|an?) )/;
const NEGATED = /\b(?:never|not|don't|no need)(?: (?:ever|ask|you|need|have|to))* $/;
/** "To give us your reading, press 3" asks for nothing yet. */
const OPTION = /(?:^|\bpress \w+ |\b(?:\d|two|three|four|five|six) )to $/;
const TAIL =
  / (?:please|for me|for us|to (?:get|verify|continue|proceed)|so (?:that|i|we)|followed by|then press|and (?:then )?press|using|starting|(?:that is |that's )?(?:on|for|of|associated with|linked to) (?:the|your|this|their) (?:\w+ )?(?:account|file|booking|reservation|policy|order)|on file|as well|too|handy|again|now|first$|for (?:security|verification)|you(?:'re| are)? )\b.*$/;
const WHO =
  /\bwho(?:se name|(?: is|'s) the (?:account|customer|patient)| are you calling (?:for|on behalf))|\bwhat name\b/;
const NOT_A_FACT =
  /^(?:help|moment|minute|second|reason|problem|issue|matter|call|nature|purpose|look|message|few|question|account|identity|offer|change|price)\b(?! (?:number|name|pin|id|holder|pass\w+))/;
const NOT_A_THING =
  /^(?:press|then|i|we|right|correct|sir|ma'am|thanks?|if|just)\b|\b(?:is|are|can|could|do|will|you)\b/;
/** MiniLM puts two names for one thing above about this, and different things below it. */
export const SAME_THING = 0.63;
const GENERIC = ["number", "code", "date", "name"];
const NEUTRAL = "full account holder customer client patient first last four 4 digit street home".split(" ");

const COMMON = [
  "account number",
  "member number",
  "membership number",
  "zip code",
  "billing zip code",
  "postal code",
  "date of birth",
  "passcode",
  "password",
  "last four card",
];

/** One of the things that companies commonly ask for, if recognition has changed a letter of it or lost its first syllable. */
function mended(subject: string): string {
  const isMeant = (name: string) => distance(subject, name) <= (name.endsWith(subject) ? 2 : 1);
  return subject === "pen" ? "pin" : (COMMON.find(isMeant) ?? subject);
}

/** The things that a sentence asks for: "can I have the name and zip code on the account" asks for two. */
function subjectsIn(sentence: string): string[] {
  const words = plainWords(
    sentence.replace(/,(?= (?!please|for |and |so |then |followed |starting |using ))/g, " , and"),
  )
    .replace(/\bfirst and last\b/, "full")
    .replace(/\blast (?:four|4) (?:digits )?of (?:the|your|their) /, "last four ")
    .replace(/\b(?:good|best) (?:phone )?number.*|\bnumber (?:to|where) (?:\w+ ){0,2}(?:reach|call).*/, "phone number")
    .replace(/\b(?:p i n|i d|s s n)\b/g, (letters) => letters.replaceAll(" ", ""));
  if (WHO.test(words)) return ["name"];
  if (/\bwhen (?:was|were) \w+ born\b/.test(words)) return ["date of birth"];
  const ask = ASK.exec(words);
  if (ask && [NEGATED, OPTION].some((lead) => lead.test(words.slice(0, ask.index)))) return [];
  const bare =
    sentence.endsWith("?") &&
    (/^(?:and )?(?:(?:the|your) )?((?:\w+ ){0,4}(?:number|code|name|address|birth|pin))(?: please)?$/.exec(words) ??
      /\b(?:what|which) ((?:\w+ ){1,2}?)(?:is|was|do|did|are)\b/.exec(words));
  const rest = ask ? words.slice(ask.index + ask[0].length) : bare ? bare[1] : undefined;
  return (
    rest?.split(
      / (?:and|as well as|along with|(?:in|at|an|end)(?= (?:the|your) (?:\w+ ){0,2}(?:number|(?:pass)?code|birth|pin|last four)\b)) /,
    ) ?? []
  )
    .map((part) =>
      `${part} `
        .replace(TAIL, "")
        .replace(/^(?:(?:and|the|your|their|his|her|an?|client's|\w+ digit) )+/, "")
        .trim(),
    )
    .map(mended)
    .filter(
      (subject) => subject && !NOT_A_FACT.test(subject) && !NOT_A_THING.test(subject) && subject.split(" ").length <= 8,
    );
}

/** What the words ask for, each thing once, with the sentence that asks. */
export function requestedIn(text: string): { subject: string; asked: string }[] {
  const asked = sentences(text).flatMap((sentence) =>
    sentence
      .split(/,? and (?=(?:can|could|may|what|do|I)\b)/)
      .flatMap(subjectsIn)
      .map((subject) => ({ subject, asked: sentence })),
  );
  return [...new Map(asked.map((request) => [request.subject, request])).values()];
}

export function saySubject(subject: string): string {
  return subject.replace(/^last four (?!digit)/, "last four digits of the ");
}

/** "Name" does not answer "mother's maiden name", nor "old address" "new address". */
function isMatch(subject: string, name: string): boolean {
  const [asked, known] = [keywordsOf(subject), keywordsOf(name)];
  const halves = ["first", "last"];
  if (halves.some((half, index) => asked.includes(half) && known.includes(halves[1 - index] ?? ""))) return false;
  const extra = asked.filter((word) => !known.includes(word) && !NEUTRAL.includes(word));
  const isNarrower = known.some((word) => !asked.includes(word) && !NEUTRAL.includes(word));
  if (extra.length > 0) return !isNarrower && !known.every((word) => GENERIC.includes(word)) && mentions(subject, name);
  return mentions(subject, name) || mentions(name, subject);
}

/** The value of the fact that answers a request, if one does. */
export async function factFor(
  subject: string,
  facts: [string, string][],
  likeness: Likeness,
): Promise<string | undefined> {
  const asked = keywordsOf(subject);
  const overlap = ([name]: [string, string]) =>
    keywordsOf(name).reduce((sum, word) => sum + (asked.includes(word) ? 1 : -1), 0);
  const [named] = facts.filter(([name]) => isMatch(subject, name)).sort((a, b) => overlap(b) - overlap(a));
  // Embeddings put two kinds of one thing, such as a first and a last name, as close as two names for it.
  const others = facts.filter(([name]) => keywordsOf(name).at(-1) !== asked.at(-1) && name !== "name");
  const scores = named
    ? []
    : await likeness(
        [subject],
        others.map(([name]) => spokenName(name)),
      );
  const [name = "", value] = named ?? others[scores.indexOf(Math.max(SAME_THING, ...scores))] ?? [];
  const part = /\b(?:last (?:four|4)|first name|last name|surname)\b/.exec(subject)?.[0];
  if (!part || !value || /\b(?:first|last|sur)/.test(spokenName(name))) return value;
  if (part.endsWith("name")) return value.split(" ").at(part === "first name" ? 0 : -1);
  // A secret is given whole or not at all, and whole is more than was asked for.
  return value.replace(/SECRET\d+|\D/g, "").slice(-4) || undefined;
}
