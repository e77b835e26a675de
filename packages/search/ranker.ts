import type { Embedder } from "#core";
import { dot } from "./vectors.ts";

export interface Ranker<Item> {
  /** Every item, best first. A score is the cosine between the closest of the queries and of the item's texts. */
  rank(queries: readonly string[], context?: string): Promise<{ item: Item; score: number }[]>;
}

export async function rankerOf<Item>(
  embedder: Embedder,
  items: readonly Item[],
  textsOf: (item: Item) => readonly string[],
): Promise<Ranker<Item>> {
  // One list, because the embedder lets a caller's sentence overtake the later texts of a list.
  const vectors = [...(await embedder.embed(items.flatMap((item) => textsOf(item))))];
  const entries = items.map((item) => ({ item, vectors: vectors.splice(0, textsOf(item).length) }));
  return {
    async rank(queries, context) {
      const asked = await embedder.embed(queries, context);
      const closest = (vectors: Float32Array[]) => Math.max(-1, ...vectors.flatMap((a) => asked.map((b) => dot(a, b))));
      return entries.map(({ item, vectors }) => ({ item, score: closest(vectors) })).sort((a, b) => b.score - a.score);
    },
  };
}
