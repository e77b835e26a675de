import { FileError, filesOn, readDocument, type Shelf, type ShelfFile } from "#agent";
import { EncodingCache, inContext, type MiniLm, type Passage, PassageIndex } from "#search";

/** A first indexing that is broken off loses no more work than this. */
const SAVE_EVERY_MS = 30_000;
/** Past this, a search would no longer answer within a pause. */
const MAX_PASSAGES = 200_000;

interface Document {
  stamp: string;
  passages: Passage[];
  problems: readonly string[];
}

async function documentOf({ path, source, stamp }: ShelfFile): Promise<Document> {
  try {
    const parts = await readDocument(path);
    return { stamp, passages: parts.map((part, index) => ({ source, number: index + 1, ...part })), problems: [] };
  } catch (error) {
    if (error instanceof FileError) return { stamp, passages: [], problems: error.problems };
    throw error;
  }
}

/** `done` is the share of the passages that are indexed. `problems` comes at the end, and names the files left out. */
export interface Headway {
  done: number;
  passages: number;
  problems?: string[];
}

/** A shelf's index, which follows its files. The last whole one answers while the next is made. */
export class ShelfIndex {
  current: PassageIndex | undefined;
  documents = new Map<string, Document>();
  readonly #cache: Promise<EncodingCache>;
  #update: AsyncIterator<Headway, Headway> | undefined;

  constructor(
    private readonly shelf: Shelf,
    model: MiniLm,
    cacheFile: string | undefined,
  ) {
    this.#cache = EncodingCache.open(model, cacheFile);
  }

  /** Starts an update or carries one on, for about this long. */
  async advance(forMs: number): Promise<Headway> {
    const update = this.#update ?? this.#steps();
    // One that throws is not carried on.
    this.#update = undefined;
    for (const endMs = performance.now() + forMs; ; ) {
      const { done, value } = await update.next();
      if (done) return value;
      if (performance.now() < endMs) continue;
      this.#update = update;
      return value;
    }
  }

  async *#steps(): AsyncIterator<Headway, Headway> {
    const documents = new Map<string, Document>();
    const problems: string[] = [];
    let passages = 0;
    for await (const file of filesOn(this.shelf)) {
      if ("problem" in file) {
        problems.push(file.problem);
        continue;
      }
      const known = this.documents.get(file.source);
      const document = known?.stamp === file.stamp ? known : await documentOf(file);
      if (passages + document.passages.length > MAX_PASSAGES) {
        problems.push(`${file.path}: with this file there are more passages than the limit of ${MAX_PASSAGES}.`);
        break;
      }
      documents.set(file.source, document);
      problems.push(...document.problems);
      passages += document.passages.length;
      yield { done: 0, passages };
    }
    const isSame = [...documents].every(([source, document]) => this.documents.get(source) === document);
    if (!this.current || !isSame || documents.size !== this.documents.size) {
      const cache = await this.#cache;
      const index = new PassageIndex();
      let savedAtMs = performance.now();
      for (const passage of [...documents.values()].flatMap((document) => document.passages)) {
        index.add(passage, await cache.encode(inContext(passage)));
        if (performance.now() - savedAtMs > SAVE_EVERY_MS) {
          await cache.save();
          savedAtMs = performance.now();
        }
        yield { done: index.entries.length / passages, passages };
      }
      cache.prune();
      await cache.save();
      this.current = index;
      this.documents = documents;
    }
    return { done: 1, passages, problems };
  }
}
