import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Shelf } from "#agent";
import type { ModelFiles } from "#inference";
import { suggestion } from "#language";
import { answerFrom, findPassages, grepPassages, openMiniLm, type PassageIndex, queryOf } from "#search";
import { ShelfIndex } from "./shelf-index.ts";

const VERSION: string = createRequire(import.meta.url)("#package").version;

/** Indexing stops this often, so that a caller's search can overtake it. */
const SLICE_MS = 8;
/** A worker that replaces a dead one has no index. A job waits this long for one, and then does without. */
const REBUILD_MS = 2000;
/** Each company that is called has a shelf. Beyond this many, the one that was used longest ago is dropped. */
const MAX_CARD_SHELVES = 500;

type Over<Input> = Input & { shelves: readonly Shelf[] };

export async function load(files: ModelFiles<"all-minilm-l6-v2">) {
  const model = await openMiniLm(files);
  const kept = { documents: new Map<string, ShelfIndex>(), cards: new Map<string, ShelfIndex>() };

  /** By the agent's name and not its place, so that the cache outlives a move. Cards are too few to need one. */
  function cacheFileOf({ name, cards }: Shelf): string | undefined {
    const key = createHash("sha256").update(`${files.graph.sha256} ${VERSION} ${name}`).digest("hex");
    return cards ? undefined : join(dirname(files.graph.path), "knowledge", `${key.slice(0, 16)}.bin`);
  }

  function indexOf(shelf: Shelf): ShelfIndex {
    const key = JSON.stringify([shelf.folder, shelf.cards]);
    const group = kept[shelf.cards ? "cards" : "documents"];
    const index = group.get(key) ?? new ShelfIndex(shelf, model, cacheFileOf(shelf));
    group.delete(key);
    group.set(key, index);
    const [oldest = ""] = kept.cards.keys();
    if (kept.cards.size > MAX_CARD_SHELVES) kept.cards.delete(oldest);
    return index;
  }

  async function indexesOf(shelves: readonly Shelf[]): Promise<PassageIndex[]> {
    const indexes = shelves.map(indexOf);
    for (const index of indexes) if (!index.current) await index.advance(REBUILD_MS);
    return indexes.flatMap(({ current }) => current ?? []);
  }

  return {
    update: (shelf: Shelf) => indexOf(shelf).advance(SLICE_MS),

    search: async ({ shelves, query, count }: Over<{ query: string; count: number }>) =>
      findPassages(await indexesOf(shelves), await queryOf(model, query), count),

    answer: async ({ shelves, question }: Over<{ question: string }>) =>
      answerFrom(model, await indexesOf(shelves), await queryOf(model, question)),

    grep: async ({ shelves, pattern, count }: Over<{ pattern: string; count: number }>) =>
      grepPassages(await indexesOf(shelves), pattern, count),

    /** `source` is only ever a key among the files that were listed, and never a path to open. */
    async read({ shelves, source, from, count }: Over<{ source: string; from: number; count: number }>) {
      await indexesOf(shelves);
      const documents = new Map(shelves.flatMap((shelf) => [...indexOf(shelf).documents]));
      const passages = documents.get(source)?.passages;
      if (!passages) return { problem: `There is no file "${source}". ${suggestion(source, [...documents.keys()])}` };
      return { passages: passages.slice(from - 1, from - 1 + count), total: passages.length };
    },
  };
}
