import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { Pieces } from "./word-list.ts";

/** Moonshine at times uses the spelling of old books, in which nothing would find a date or a goodbye. */
function modernised(text: string): string {
  return text.replace(/\b(to)-(day|morrow|night)\b/gi, "$1$2").replace(/\b(good)-bye?\b/gi, "$1bye");
}

/** What follows a primer may start with the primer's punctuation, or in the middle of its sentence. */
export function tidied(text: string): string {
  return modernised(text.replace(/^[^\p{L}\p{N}$€£]+/u, "").trim()).replace(/^\p{Ll}/u, (first) => first.toUpperCase());
}

/** Moonshine's tokens, to text and back. */
export async function loadTokens(path: string) {
  const definition: { model: { vocab: Record<string, number> } } = JSON.parse(await readFile(path, "utf8"));
  const tokenizer = new Tokenizer(definition, {});
  const written: string[] = [];
  // Those in angle brackets are marks and raw bytes.
  for (const [piece, token] of Object.entries(definition.model.vocab)) {
    written[token] = /^<.+>$/.test(piece) ? "?" : piece.replaceAll("▁", " ");
  }
  return {
    pieces: new Pieces(written),
    encode: (text: string): number[] => (text ? tokenizer.encode(text, { add_special_tokens: false }).ids : []),
    decode: (tokens: number[]) =>
      tokens.length > 0 ? tidied(tokenizer.decode(tokens, { skip_special_tokens: true })) : "",
  };
}
