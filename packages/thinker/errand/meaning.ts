import type { Embedder, Likeness } from "#core";
import { rankerOf } from "#search";

export function likenessOf(embedder: () => Promise<Embedder>): Likeness {
  return async (queries, texts) => {
    if (texts.length === 0) return [];
    const ranker = await rankerOf(await embedder(), [...texts.entries()], ([, text]) => [text]);
    const ranked = await ranker.rank(queries);
    return ranked.sort((a, b) => a.item[0] - b.item[0]).map(({ score }) => score);
  };
}
