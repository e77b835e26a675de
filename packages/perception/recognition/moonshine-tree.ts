import { type Floats, longs, type Session } from "#inference";
import { HEAD_WIDTH, HEADS, LAYERS } from "./moonshine-graphs.ts";
import type { Branch, Decode } from "./token-tree.ts";

export type DecoderOutput = "logProbabilities" | `${"keys" | "values"}${(typeof LAYERS)[number]}`;

const NO_POSITIONS: Floats = { data: new Float32Array(), dims: [1, HEADS, 0, HEAD_WIDTH] };
const UNSEEN = -1e9;
/** Each pass copies the cache, so abandoned branches are cleared out once there are this many. */
const MAX_ABANDONED = 48;

function withPositions({ data, dims }: Floats, positions: readonly number[]): Floats {
  const kept = new Float32Array(HEADS * positions.length * HEAD_WIDTH);
  for (let head = 0; head < HEADS; head++) {
    for (const [index, position] of positions.entries()) {
      const from = (head * (dims[2] ?? 0) + position) * HEAD_WIDTH;
      kept.set(data.subarray(from, from + HEAD_WIDTH), (head * positions.length + index) * HEAD_WIDTH);
    }
  }
  return { data: kept, dims: [1, HEADS, positions.length, HEAD_WIDTH] };
}

/**
 * Decodes a tree of hypotheses as one sequence, in which each token attends only to its ancestors. A pass spends its
 * time on reading the weights, so several hypotheses and guesses cost little more than one.
 */
export function treeDecoder(decoder: Session<DecoderOutput>, audioMemory: Record<string, Floats>): Decode {
  let cached: Branch[] = [];
  let previous: Record<DecoderOutput, Floats> | undefined;
  return async (wanted) => {
    const alive = new Set(wanted.flatMap((branch) => branch.path()));
    const needed = cached.flatMap((branch, index) => (alive.has(branch) ? index : []));
    const clears = cached.length - needed.length > MAX_ABANDONED;
    const kept = (cache = NO_POSITIONS) => (clears ? withPositions(cache, needed) : cache);
    if (clears) {
      for (const branch of cached) if (!alive.has(branch)) branch.next = undefined;
      cached = cached.filter(({ next }) => next);
    }
    const branches = wanted.filter(({ next }) => !next);
    const paths = branches.map((branch) => new Set(branch.path()));
    cached.push(...branches);

    const past = LAYERS.flatMap((layer) => [
      [`pastKeys${layer}`, kept(previous?.[`keys${layer}`])],
      [`pastValues${layer}`, kept(previous?.[`values${layer}`])],
    ]);
    const mask = paths.flatMap((path) => cached.map((branch) => (path.has(branch) ? 0 : UNSEEN)));
    const row = (read: (branch: Branch) => number) => longs(branches.map(read), [1, branches.length]);
    previous = await decoder.run({
      ...audioMemory,
      ...Object.fromEntries(past),
      tokens: row(({ token }) => token),
      positions: row(({ depth }) => depth),
      mask: { data: Float32Array.from(mask), dims: [1, 1, branches.length, cached.length] },
    });
    const { data } = previous.logProbabilities;
    const size = data.length / branches.length;
    for (const [index, branch] of branches.entries()) branch.next = data.subarray(index * size, (index + 1) * size);
  };
}
