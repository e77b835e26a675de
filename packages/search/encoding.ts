import { isStopWord } from "./keywords.ts";
import type { MiniLm, Token } from "./minilm-model.ts";
import { directionOf, dot, WIDTH } from "./vectors.ts";

/** The point of a long turn comes at its end. */
const MAX_QUERY = { characters: 400, words: 16 };
/** The cosine between a vector and its own signs, so that a word matches itself with 1. */
const SIGN_COSINE = 0.8;
const STEP = 1 / Math.sqrt(WIDTH) / SIGN_COSINE;

/** What is kept of a passage from one run of the model. */
export interface Encoding {
  vector: Float32Array;
  /** A vector for each word that carries meaning, at one bit a value. That ranks as well as floats, in a 32nd of the room. */
  signs: Uint8Array;
}

export interface Query {
  text: string;
  vector: Float32Array;
  words: Float32Array[];
  cosines(rows: Float32Array): Promise<Float32Array>;
}

const statesOf = (tokens: readonly Token[]) => tokens.map(({ state }) => state);
const wordsOf = (tokens: readonly Token[]) =>
  statesOf(tokens.filter(({ text }) => /^(?:##)?[\p{L}\p{N}]/u.test(text) && !isStopWord(text)));

export async function encodingOf(model: MiniLm, text: string): Promise<Encoding> {
  const tokens = await model.read(text);
  const words = wordsOf(tokens);
  const signs = new Uint8Array((words.length * WIDTH) / 8);
  for (const [index, word] of words.entries()) {
    for (let i = 0, bit = index * WIDTH; i < WIDTH; i++, bit++)
      signs[bit >> 3] = (signs[bit >> 3] ?? 0) | (Number((word[i] ?? 0) > 0) << (bit & 7));
  }
  return { vector: directionOf(statesOf(tokens)), signs };
}

export async function queryOf(model: MiniLm, whole: string): Promise<Query> {
  const text = whole.slice(-MAX_QUERY.characters);
  const tokens = await model.read(text);
  const words = wordsOf(tokens).slice(-MAX_QUERY.words);
  const vector = directionOf(statesOf(tokens));
  return {
    text,
    vector,
    words: words.map((word) => directionOf([word])),
    cosines: (rows) => model.cosines(vector, rows),
  };
}

/** Late interaction: each word of the query finds its closest in the passage, and this is their mean likeness. */
export function wordLikeness({ words }: Query, signs: Uint8Array): number {
  const closest = new Float32Array(words.length);
  const theirs = new Float32Array(WIDTH);
  for (let bit = 0; bit < signs.length * 8; ) {
    for (let i = 0; i < WIDTH; i++, bit++) theirs[i] = ((((signs[bit >> 3] ?? 0) >> (bit & 7)) & 1) * 2 - 1) * STEP;
    for (const [index, word] of words.entries()) closest[index] = Math.max(closest[index] ?? 0, dot(word, theirs));
  }
  return closest.reduce((sum, likeness) => sum + likeness / words.length, 0);
}
