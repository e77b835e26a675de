import type { Branch } from "./token-tree.ts";

/** In "A-B" or "5, 4" the item and what stands between two items take at most this many tokens. */
const MAX_ITEM_TOKENS = 3;

interface Known {
  given: readonly number[];
  draft: readonly number[];
  maxTokens: number;
}

/** What the draft says after the branch, looking near the same position since a word may have come or gone. */
function restOfDraft({ token }: Branch, length: number, draft: readonly number[]): number[] {
  const nearby = [0, 1, -1, 2, -2, 3, -3].map((shift) => length - 1 + shift);
  return draft.slice((nearby.find((index) => draft[index] === token) ?? draft.length) + 1);
}

/** If the branch ends in an item of a list, the tokens that stood before that item. */
function separator(branch: Branch): number[] {
  const [, ...before] = branch.last(MAX_ITEM_TOKENS + 2);
  const period = before.indexOf(before[0] ?? 0, 1);
  return period < 0 ? [] : before.slice(0, period - 1).reverse();
}

/**
 * The branch, and the tokens that probably follow it. A pass spends most of its time on reading the weights, so a
 * wrong guess costs a fraction of what a right one saves. At the start the whole draft is tried, and later `reach` of it.
 */
export function withGuesses(branch: Branch, { given, draft, maxTokens }: Known, reach: number): Branch[] {
  const length = branch.depth - given.length;
  const drafted = length === 0 ? draft : restOfDraft(branch, length, draft).slice(0, reach);
  const guesses = drafted.length > 0 || length === 0 ? drafted : separator(branch);
  const chain = length === 0 ? branch.path() : [branch];
  for (const token of guesses.slice(0, maxTokens - length)) chain.push((chain.at(-1) ?? branch).child(token));
  return chain;
}
