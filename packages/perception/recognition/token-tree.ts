export const START_TOKEN = 1;
export const END_TOKEN = 2;

/** What may follow a branch. */
interface Outlook {
  /** For each token. */
  logProbabilities: Float32Array;
  /** A few tokens, best first. */
  likeliest: number[];
}

/** A sequence of tokens, named by its last one. */
export class Branch {
  readonly depth: number;
  /** It is there once the decoder has seen this branch. */
  next: Outlook | undefined;
  readonly #children = new Map<number, Branch>();

  constructor(
    readonly token = START_TOKEN,
    readonly parent?: Branch,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  child(token: number): Branch {
    const child = this.#children.get(token) ?? new Branch(token, this);
    this.#children.set(token, child);
    return child;
  }

  /** From the root to here. */
  path(): Branch[] {
    const path: Branch[] = [];
    for (let branch: Branch | undefined = this; branch; branch = branch.parent) path.push(branch);
    return path.reverse();
  }

  /** Up to `count` tokens, the latest first. */
  last(count: number): number[] {
    return count > 0 ? [this.token, ...(this.parent?.last(count - 1) ?? [])] : [];
  }

  tokens(): number[] {
    return this.path()
      .slice(1)
      .map(({ token }) => token);
  }
}

/**
 * Fills in `next` for those of the branches that lack it, in one pass. A parent has been seen before, or comes earlier
 * in the list. Any branch that does not lead to one in the list may be forgotten.
 */
export type Decode = (branches: Branch[]) => Promise<void>;
