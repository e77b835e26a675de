import { readFile } from "node:fs/promises";
import { END_TOKEN } from "./token-tree.ts";
import { Pieces } from "./word-list.ts";

/**
 * The tokens are Llama's. A fifth of them are other scripts, other languages' words, program code or raw bytes, and
 * would only slow each pass of the decoder. Names keep their accents, and any other word can be spelled with them.
 */
const OF_ENGLISH = /^▁?(?:[A-Za-z]*|(?=\p{Lu})\p{sc=Latin}+|\p{sc=Latin}|\d|[-–—.,:;?!…'"‘’“”()$€£%&@#/+*=_°]{1,3})$/u;

/** Moonshine at times uses the spelling of old books, in which nothing would find a date or a goodbye. */
function modernised(text: string): string {
  return text.replace(/\b(to)-(day|morrow|night)\b/gi, "$1$2").replace(/\b(good)-bye?\b/gi, "$1bye");
}

/** What follows a primer may start with the primer's punctuation, or in the middle of its sentence. */
export function tidied(text: string): string {
  return modernised(text.replace(/^[^\p{L}\p{N}$€£]+/u, "").trim()).replace(/^\p{Ll}/u, (first) => first.toUpperCase());
}

/** The tokens that the decoder is built with, in order. Each has its `row` in the published weights. */
export async function readVocabulary(path: string): Promise<{ piece: string; row: number }[]> {
  const definition: { model: { vocab: Record<string, number> } } = JSON.parse(await readFile(path, "utf8"));
  return Object.entries(definition.model.vocab)
    .filter(([piece, row]) => row <= END_TOKEN || OF_ENGLISH.test(piece))
    .map(([piece, row]) => ({ piece: row <= END_TOKEN ? "" : piece.replace("▁", " "), row }))
    .sort((a, b) => a.row - b.row);
}

/**
 * Byte-pair encoding, in which the tokens stand in the order of their merges. A tokenizer library's tables would
 * triple the worker's heap, and so the time of each garbage collection.
 */
function encodeWord(word: string, tokenOf: ReadonlyMap<string, number>): number[] {
  const parts = [...word];
  for (;;) {
    const merges = parts.slice(1).map((part, index) => tokenOf.get(parts[index] + part) ?? Infinity);
    const first = Math.min(...merges);
    if (first === Infinity) return parts.flatMap((part) => tokenOf.get(part) ?? []);
    const index = merges.indexOf(first);
    parts.splice(index, 2, parts.slice(index, index + 2).join(""));
  }
}

/** Moonshine's tokens, to text and back. */
export async function loadTokens(path: string) {
  const written = (await readVocabulary(path)).map(({ piece }) => piece);
  const tokenOf = new Map(written.map((piece, token) => [piece, token]));
  const textOf = (tokens: number[]) => tokens.map((token) => written[token]).join("");
  return {
    pieces: new Pieces(written),
    encode: (text: string) => (text.match(/\S+/g) ?? []).flatMap((word) => encodeWord(` ${word}`, tokenOf)),
    decode: (tokens: number[]) => tidied(textOf(tokens).replace(/ (?=[.,?!]|n't|'(?:m|s|ve|re))/g, "")),
  };
}
