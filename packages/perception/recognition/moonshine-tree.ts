import { type Floats, longs, type Session } from "#inference";
import { LAYERS, WIDTH } from "./moonshine-graphs.ts";
import type { Branch, Decode } from "./token-tree.ts";

export type DecoderOutput = "logProbabilities" | "likeliest" | "added";

const UNSEEN = -1e9;
/** Each pass reads the whole cache, so abandoned branches are cleared out once there are this many. */
const MAX_ABANDONED = 48;
/** The cache of a short phrase never has to grow. */
const FIRST_ROWS = 32;

/** The part of an output that belongs to the `index`th of `count`. */
function share({ data }: Floats, index: number, count: number): Float32Array {
  return data.subarray((index * data.length) / count, ((index + 1) * data.length) / count);
}

/** The keys and values of the branches that the decoder has seen, one row for each. */
class Cache {
  branches: Branch[] = [];
  #tables = Array.from({ length: 2 * LAYERS.length }, () => new Float32Array(FIRST_ROWS * WIDTH));

  inputs(): Record<string, Floats> {
    const rows = this.branches.length;
    const past = (table: Float32Array) => ({ data: table.subarray(0, rows * WIDTH), dims: [1, rows, WIDTH] });
    return Object.fromEntries(this.#tables.map((table, index) => [`past${index}`, past(table)]));
  }

  add(branches: Branch[], added: Floats): void {
    const from = this.branches.length * WIDTH;
    const to = this.branches.push(...branches) * WIDTH;
    this.#tables = this.#tables.map((table, index, { length }) => {
      const roomy = to <= table.length ? table : new Float32Array(2 * to);
      if (roomy !== table) roomy.set(table);
      roomy.set(share(added, index, length), from);
      return roomy;
    });
  }

  keepOnly(alive: ReadonlySet<Branch>): void {
    const rows = this.branches.flatMap((branch, row) => (alive.has(branch) ? row : []));
    if (this.branches.length - rows.length <= MAX_ABANDONED) return;
    for (const table of this.#tables) {
      for (const [to, from] of rows.entries()) table.copyWithin(to * WIDTH, from * WIDTH, (from + 1) * WIDTH);
    }
    for (const branch of this.branches) if (!alive.has(branch)) branch.next = undefined;
    this.branches = this.branches.filter(({ next }) => next);
  }
}

/**
 * Decodes a tree of hypotheses as one sequence, in which each token attends only to its ancestors. A pass spends its
 * time on reading the weights, so several hypotheses and guesses cost little more than one.
 */
export function treeDecoder(decoder: Session<DecoderOutput>, audioMemory: Record<string, Floats>): Decode {
  const cache = new Cache();
  return async (wanted) => {
    cache.keepOnly(new Set(wanted.flatMap((branch) => branch.path())));
    const branches = wanted.filter(({ next }) => !next);
    const columns = new Map([...cache.branches, ...branches].map((branch, column) => [branch, column]));
    const mask = new Float32Array(branches.length * columns.size).fill(UNSEEN);
    for (const [row, branch] of branches.entries()) {
      for (const ancestor of branch.path()) mask[row * columns.size + (columns.get(ancestor) ?? 0)] = 0;
    }
    const row = (read: (branch: Branch) => number) => longs(branches.map(read), [1, branches.length]);
    const { logProbabilities, likeliest, added } = await decoder.run({
      ...audioMemory,
      ...cache.inputs(),
      tokens: row(({ token }) => token),
      positions: row(({ depth }) => depth),
      mask: { data: mask, dims: [1, 1, branches.length, columns.size] },
    });
    cache.add(branches, added);
    for (const [index, branch] of branches.entries()) {
      branch.next = {
        logProbabilities: share(logProbabilities, index, branches.length),
        likeliest: [...share(likeliest, index, branches.length)],
      };
    }
  };
}
