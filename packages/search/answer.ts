import { encodingOf, type Query, queryOf } from "./encoding.ts";
import type { MiniLm } from "./minilm-model.ts";
import { type Found, findPassages, inContext, PassageIndex } from "./passages.ts";
import { dot } from "./vectors.ts";

/**
 * A passage answers if it scores well and stands clear of the next. A longer question scores lower, right or wrong.
 * Chosen on scripts/search-set/development, so that one unanswerable question in ten gets an answer.
 */
const CONFIDENCE = { lead: 1.5, length: 0.3, needed: 1.64 };
/** A small folder may have no rival to the best passage, which is no sign that it answers. */
const LEAST_RIVAL_SCORE = 0.5;
/** MiniLM puts two wordings of one question above this. */
const SAME_QUESTION = 0.7;
/** A passage up to this long is said whole. */
const SHORT_CHARACTERS = 160;
/** Of a longer one, a second sentence is said if it scores within this of the best. */
const NEARLY_AS_GOOD = 0.15;

const LEANS_ON_THE_LAST =
  /^(?:it|its|they|their|this|that|these|those|he|she|otherwise|after that|but|however|if not)\b/i;
/** Such as *72 or #793#. A lone "#4" is a number. */
const KEYPAD_CODE = /(?<!\S)(?:\*[*#\d]+|#\d+[*#][*#\d]*)|(?<=\b(?:dial|press) )[*#][*#\d]*/gi;

export interface Answer {
  /** To be spoken. */
  text: string;
  source: string;
}

function confidenceOf(query: Query, [first, rival]: readonly Found[]): number {
  if (!first || query.words.length === 0) return -Infinity;
  const lead = first.score - Math.max(rival?.score ?? 0, LEAST_RIVAL_SCORE);
  return first.score + CONFIDENCE.lead * lead + CONFIDENCE.length * Math.log(1 + query.words.length);
}

/** A passage under the very question that was asked answers it, however few words they have to match: "Where are you?" */
async function asksTheSame(model: MiniLm, query: Query, { headings, sentences }: Found): Promise<boolean> {
  const question = [sentences[0], headings.at(-1)].find((text) => text?.endsWith("?"));
  return question !== undefined && dot(query.vector, (await queryOf(model, question)).vector) >= SAME_QUESTION;
}

/** The sentence or two that bear most on the question, with a neighbour that they lean on or that leans on them. */
async function gistOf(model: MiniLm, query: Query, passage: Found): Promise<string[]> {
  const { sentences } = passage;
  // A list is no answer in part.
  if (sentences.join(" ").length <= SHORT_CHARACTERS || sentences.some((each) => each.endsWith(":"))) return sentences;
  const index = new PassageIndex();
  for (const [number, sentence] of sentences.entries()) {
    const part = { ...passage, number, sentences: [sentence] };
    index.add(part, await encodingOf(model, inContext(part)));
  }
  const ranked = await findPassages([index], query, 2);
  const leans = (number: number) => LEANS_ON_THE_LAST.test(sentences[number] ?? "");
  const chosen = ranked
    .filter(({ score }) => score >= (ranked[0]?.score ?? 0) - NEARLY_AS_GOOD)
    .map(({ number }) => (sentences[number]?.endsWith("?") ? number + 1 : number))
    .flatMap((number) => [number, leans(number) && number - 1, leans(number + 1) && number + 1]);
  return sentences.filter((_, number) => chosen.includes(number));
}

const sayKeys = (code: string) => [...code].map((key) => ({ "*": "star", "#": "pound" })[key] ?? key).join(" ");

/** Answers with no language model, in the document's own words. */
export async function answerFrom(
  model: MiniLm,
  indexes: readonly PassageIndex[],
  query: Query,
): Promise<Answer | undefined> {
  const found = await findPassages(indexes, query, 10);
  const [first] = found;
  if (!first || (confidenceOf(query, found) < CONFIDENCE.needed && !(await asksTheSame(model, query, first))))
    return undefined;
  // When several branches each have their "Hours", the caller must hear whose these are.
  const [subject, aspect] = first.headings.slice(-2);
  const hasTwin = aspect && found.some(({ headings }) => headings.at(-1) === aspect && headings.at(-2) !== subject);
  // A question that the document asks itself is not read back.
  const said = (await gistOf(model, query, first)).filter((sentence) => !sentence.endsWith("?"));
  if (said.length === 0) return undefined;
  const text = `${hasTwin ? `${subject}: ` : ""}${said.join(" ")}`;
  // Square brackets would be taken for an order to the voice.
  return { text: text.replace(KEYPAD_CODE, sayKeys).replace(/[[\]]/g, ""), source: first.source };
}
