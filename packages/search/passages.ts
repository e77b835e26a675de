import { type Encoding, type Query, wordLikeness } from "./encoding.ts";
import { bm25, KeywordIndex, termsOf } from "./keywords.ts";
import { WIDTH } from "./vectors.ts";

/** Of the passage's cosine, its BM25 and its likeness word by word. Chosen on scripts/search-set/development. */
export const WEIGHTS = { meaning: 1, keywords: 0.01, words: 0.7 };
const RERANKED = 24;
/** The best by keywords alone are reranked too, since a rare name or a code means little to the model. */
const RERANKED_BY_KEYWORDS = 4;

export interface Passage {
  /** Its file, from knowledge/. */
  source: string;
  /** Its place in that file, from 1. */
  number: number;
  /** The title, then each heading above it. */
  headings: string[];
  sentences: string[];
}

/** A passage as it is searched and shown. "It costs $40" means little without the headings above it. */
export function inContext({ headings, sentences }: Pick<Passage, "headings" | "sentences">): string {
  return `${headings.join(", ")}: ${sentences.join(" ")}`;
}

/** Passages that are ready to be searched. It lives in memory, and owes nothing to a database. */
export class PassageIndex {
  readonly entries: { passage: Passage; signs: Uint8Array }[] = [];
  readonly keywords = new KeywordIndex();
  #vectors = new Float32Array(WIDTH);

  /** Those of all the passages, end to end. */
  get vectors(): Float32Array {
    return this.#vectors.subarray(0, this.entries.length * WIDTH);
  }

  add(passage: Passage, { vector, signs }: Encoding): void {
    const used = this.vectors;
    if (used.length === this.#vectors.length) {
      this.#vectors = new Float32Array(2 * used.length);
      this.#vectors.set(used);
    }
    this.#vectors.set(vector, used.length);
    this.entries.push({ passage, signs });
    this.keywords.add(termsOf(inContext(passage)));
  }
}

export interface Found extends Passage {
  /** Above 0.9 is a close match, and below 0.4 hardly one. */
  score: number;
}

/** The places of the highest scores, best first. */
function best(scores: Float32Array, count: number): number[] {
  const places: number[] = [];
  let lowest = -Infinity;
  for (let place = 0; place < scores.length; place++) {
    const score = scores[place] ?? 0;
    if (score <= lowest) continue;
    places.splice(places.findLastIndex((other) => (scores[other] ?? 0) >= score) + 1, 0, place);
    if (places.length > count) places.pop();
    if (places.length === count) lowest = scores[places.at(-1) ?? 0] ?? 0;
  }
  return places;
}

/** Fuses embeddings and BM25 over every passage, and reranks the best word by word. */
export async function findPassages(
  indexes: readonly PassageIndex[],
  query: Query,
  count: number,
  weights = WEIGHTS,
): Promise<Found[]> {
  const entries = ([] as PassageIndex["entries"]).concat(...indexes.map(({ entries }) => entries));
  const byKeywords = bm25(
    indexes.map(({ keywords }) => keywords),
    termsOf(query.text),
  ).map((score) => score * weights.keywords);
  const cosines = new Float32Array(entries.length);
  let offset = 0;
  for (const index of indexes) {
    cosines.set(await query.cosines(index.vectors), offset);
    offset += index.entries.length;
  }
  const fused = byKeywords.map((score, place) => score + weights.meaning * (cosines[place] ?? 0));
  const candidates = new Set([...best(fused, Math.max(count, RERANKED)), ...best(byKeywords, RERANKED_BY_KEYWORDS)]);
  const found = [...candidates].flatMap((place) => {
    const entry = entries[place];
    if (!entry) return [];
    return { ...entry.passage, score: (fused[place] ?? 0) + weights.words * wordLikeness(query, entry.signs) };
  });
  return found.sort((a, b) => b.score - a.score).slice(0, count);
}
