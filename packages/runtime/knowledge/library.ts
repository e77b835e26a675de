import type { Shelf } from "#agent";
import type { Inference, RemoteOf } from "#inference";
import type * as Engine from "./engine.ts";

/** Indexing gives way to every search. */
const INDEXING_WITHIN_MS = 60_000;
/** An update that is smaller, or over sooner, shows no progress. */
const QUIET = { passages: 200, ms: 500 };

export interface IndexingProgress {
  agent: string;
  passages: number;
  /** From 0 to 1. */
  done: number;
}

export interface LibraryOptions {
  onProgress?(progress: IndexingProgress): void;
  /** A file that was changed after the start cannot be used, and is left out. */
  onKnowledgeProblem?(problem: string): void;
}

/** Searches shelves in a worker process that all agents share. */
export interface Library extends RemoteOf<typeof Engine> {
  /** Brings a shelf's index up to date with its files, and gives what is wrong with them. */
  update(shelf: Shelf): Promise<string[]>;
  /** The same while calls go on. Each problem is reported once. */
  refresh(shelf: Shelf): Promise<void>;
}

export async function loadLibrary(inference: Inference, options: LibraryOptions): Promise<Library> {
  const { onProgress, onKnowledgeProblem = (problem) => process.emitWarning(problem) } = options;
  const files = await inference.files("all-minilm-l6-v2");
  // One job may be the reading of a long PDF.
  const pool = { name: "knowledge", maxWorkers: 1, hangMs: 120_000 };
  const { run } = await inference.load<typeof Engine>("#built/runtime/knowledge/engine", files, pool);
  /** For each shelf, the last update that was asked for. */
  const updates = new Map<string, { problems: Promise<string[]>; hasBegun: boolean }>();
  const reported = new Set<string>();

  async function index(shelf: Shelf): Promise<string[]> {
    for (const startMs = performance.now(); ; ) {
      const { done, passages, problems } = await run("update", shelf, { withinMs: INDEXING_WITHIN_MS });
      if (passages > QUIET.passages && performance.now() - startMs > QUIET.ms)
        onProgress?.({ agent: shelf.name, passages, done });
      if (problems) return problems;
    }
  }

  /** One that has begun may have passed a file already, so another follows it, which all who ask meanwhile share. */
  function update(shelf: Shelf): Promise<string[]> {
    const key = JSON.stringify(shelf);
    const last = updates.get(key);
    if (last && !last.hasBegun) return last.problems;
    const next = {
      hasBegun: false,
      problems: Promise.allSettled([last?.problems])
        .then(() => {
          next.hasBegun = true;
          return index(shelf);
        })
        .finally(() => updates.get(key) === next && updates.delete(key)),
    };
    updates.set(key, next);
    return next.problems;
  }

  async function refresh(shelf: Shelf): Promise<void> {
    for (const problem of await update(shelf)) {
      if (!reported.has(problem)) onKnowledgeProblem(problem);
      reported.add(problem);
    }
  }

  return { run, update, refresh };
}
