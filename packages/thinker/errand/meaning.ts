import type { Embedder } from "#core";
import { rankerOf } from "#search";

/** How close each text is to the closest of the queries, in the order of the texts. */
export type Likeness = (queries: readonly string[], texts: readonly string[]) => Promise<number[]>;

export function likenessOf(embedder: () => Promise<Embedder>): Likeness {
  return async (queries, texts) => {
    if (texts.length === 0) return [];
    const ranker = await rankerOf(await embedder(), [...texts.entries()], ([, text]) => [text]);
    const ranked = await ranker.rank(queries);
    return ranked.sort((a, b) => a.item[0] - b.item[0]).map(({ score }) => score);
  };
}
