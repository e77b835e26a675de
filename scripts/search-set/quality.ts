import { readDocument } from "#agent";
import {
  answerFrom,
  encodingOf,
  findPassages,
  inContext,
  type MiniLm,
  type Passage,
  PassageIndex,
  queryOf,
  WEIGHTS,
} from "#search";
import type { Business } from "./sets.ts";

export const SEARCHES = {
  "Embeddings alone, bare passages": { hasPrefix: false, weights: { meaning: 1, keywords: 0, words: 0 } },
  "Embeddings alone, with the prefix": { hasPrefix: true, weights: { meaning: 1, keywords: 0, words: 0 } },
  "BM25 alone, with the prefix": { hasPrefix: true, weights: { meaning: 0, keywords: 1, words: 0 } },
  "Fused, not reranked": { hasPrefix: true, weights: { ...WEIGHTS, words: 0 } },
  "Reranked, without BM25": { hasPrefix: true, weights: { ...WEIGHTS, keywords: 0 } },
  "Full search": { hasPrefix: true, weights: WEIGHTS },
};

async function indexOf(model: MiniLm, passages: readonly Passage[], hasPrefix: boolean): Promise<PassageIndex> {
  const index = new PassageIndex();
  for (const passage of passages)
    index.add(passage, await encodingOf(model, hasPrefix ? inContext(passage) : passage.sentences.join(" ")));
  return index;
}

/** Letters and digits alone, with keys by name, so that a quotation is found in an answer that is made to be spoken. */
const bare = (text: string) => text.replaceAll("*", "star").replaceAll("#", "pound").replace(/\W/g, "");

export interface Trial {
  question: string;
  /** For each search, the place of the first right passage, from 1. Absent if the documents hold no answer. */
  ranks?: Record<string, number>;
  spoken: "right" | "wrong" | "nothing";
  answer?: string;
}

export async function trialsOf(model: MiniLm, { file, answerable, unanswerable }: Business): Promise<Trial[]> {
  const passages = (await readDocument(file)).map((part, index) => ({ source: file, number: index + 1, ...part }));
  const [plain, prefixed] = [await indexOf(model, passages, false), await indexOf(model, passages, true)];
  const trials: Trial[] = [];
  for (const [question = "", ...quotes] of [...answerable, ...unanswerable.map((each) => [each])]) {
    const isRight = ({ sentences }: Passage) => quotes.some((quote) => sentences.join(" ").includes(quote));
    if (quotes.length > 0 && !passages.some(isRight)) throw new Error(`${file} has no passage with "${quotes[0]}".`);
    const query = await queryOf(model, question);
    const ranks: Record<string, number> = {};
    for (const [name, { hasPrefix, weights }] of Object.entries(SEARCHES)) {
      const found = await findPassages([hasPrefix ? prefixed : plain], query, 3, weights);
      ranks[name] = found.findIndex(isRight) + 1 || Infinity;
    }
    const answer = (await answerFrom(model, [prefixed], query))?.text;
    const spoken = !answer ? "nothing" : quotes.some((quote) => bare(answer).includes(bare(quote))) ? "right" : "wrong";
    trials.push({ question, ranks: quotes.length > 0 ? ranks : undefined, spoken, answer });
  }
  return trials;
}
