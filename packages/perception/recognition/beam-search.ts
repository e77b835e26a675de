import { Branch, type Decode, END_TOKEN } from "./token-tree.ts";

/** A wrong guess costs a fraction of a pass, so after the draft has been wrong once, less of it is tried at a time. */
const MAX_LATER_GUESSES = 6;
/** No bias makes up for a token that is this much less likely than the best. */
const REACH = 14;
/** How much further behind the best hypothesis with no figures in it may fall. */
const SPARE_MARGIN = 4;
const MAX_HOPEFUL = 2;

/** What the conversation makes of a hypothesis so far. */
export interface Leaning {
  /** Added to the log probability. No word gains more by it than the word cost. */
  bias: number;
  /** What the bias may yet gain, if the unfinished word turns out to be one that is listened for. */
  hope: number;
  /** Hypotheses with the same key differ only in how they are written. */
  key: string;
  /** Tokens that are worth a try, however unlikely the model finds them. */
  wanted: readonly number[];
  after(token: number, logProbability: number): Leaning;
}

export interface Beam {
  width: number;
  /** A hypothesis is dropped when its score is this far below the best. */
  margin: number;
}

export interface SearchOptions extends Beam {
  leaning: Leaning;
  /** The tokens that the audio is known to start with. They are no part of the result. */
  given: number[];
  /** Tokens that are likely to come. They are checked several to a pass, and never change the result. */
  draft: number[];
  voiced: boolean;
  maxTokens: number;
  signal: AbortSignal;
}

export interface Decoded {
  tokens: number[];
  /** The log probability with its bias. */
  score: number;
  /** The geometric mean of the unbiased probabilities of the tokens, the end token included. */
  confidence: number;
}

interface Hypothesis {
  branch: Branch;
  leaning: Leaning;
  logProbability: number;
  /** What other ways of writing the same words add to the log probability. */
  merged: number;
}

const scoreOf = ({ logProbability, merged, leaning }: Hypothesis) => logProbability + merged + leaning.bias;
const byScore = (a: Hypothesis, b: Hypothesis) => scoreOf(b) - scoreOf(a);

/** The likeliest tokens from `from` on. */
function likeliest(row: Float32Array, from: number, count: number): number[] {
  const best: number[] = [];
  let floor = -Infinity;
  for (let token = from; token < row.length; token++) {
    // A closure in this loop would be given a new scope for every token.
    const score = row[token] ?? 0;
    if (score <= floor) continue;
    let place = best.length;
    while (place > 0 && (row[best[place - 1] ?? 0] ?? 0) < score) place--;
    best.splice(place, 0, token);
    best.length = Math.min(best.length, count);
    if (best.length === count) floor = row[best[count - 1] ?? 0] ?? floor;
  }
  return best;
}

/** The branch with what the draft says after it, looking near the same position since a word may have come or gone. */
function withGuesses(branch: Branch, { given, draft, maxTokens }: SearchOptions): Branch[] {
  const length = branch.depth - given.length;
  const nearby = [0, 1, -1, 2, -2, 3, -3].map((shift) => length - 1 + shift);
  const match = nearby.find((index) => draft[index] === branch.token) ?? draft.length;
  const guesses = length === 0 ? draft : draft.slice(match + 1, match + 1 + MAX_LATER_GUESSES);
  const chain = length === 0 ? branch.path() : [branch];
  for (const token of guesses.slice(0, maxTokens - length)) chain.push((chain.at(-1) ?? branch).child(token));
  return chain;
}

function* continuations(from: Hypothesis, { width, voiced }: SearchOptions): Iterable<Hypothesis> {
  const { branch, leaning } = from;
  const row = branch.next ?? new Float32Array();
  // Left to itself, the model often ends at once on digits and on spelling.
  const first = voiced && leaning.key === "" ? END_TOKEN + 1 : END_TOKEN;
  const likely = likeliest(row, first, width);
  const least = (row[likely[0] ?? 0] ?? 0) - REACH;
  for (const token of new Set([...likely, ...leaning.wanted.filter((each) => (row[each] ?? 0) > least)])) {
    const logProbability = row[token] ?? 0;
    if (token < first) continue;
    yield {
      branch: branch.child(token),
      leaning: leaning.after(token, logProbability),
      logProbability: from.logProbability + logProbability,
      merged: from.merged,
    };
  }
}

/** Best first, with one hypothesis for each key. It takes on the probability of the others. */
function merged(hypotheses: Hypothesis[]): Hypothesis[] {
  const byKey = new Map<string, Hypothesis>();
  for (const hypothesis of hypotheses.sort(byScore)) {
    const best = byKey.get(hypothesis.leaning.key);
    if (best) best.merged += Math.log1p(Math.exp(scoreOf(hypothesis) - scoreOf(best)));
    else byKey.set(hypothesis.leaning.key, hypothesis);
  }
  return [...byKey.values()].sort(byScore);
}

/** Those that go on: the best few, and beside them some that are behind only for now. */
function survivors(going: Hypothesis[], ended: Hypothesis | undefined, { width, margin }: Beam): Hypothesis[] {
  const floor = Math.max(...[going[0], ended].map((top) => (top ? scoreOf(top) : -Infinity))) - margin;
  const leading = going.slice(0, width).filter((hypothesis) => scoreOf(hypothesis) >= floor);
  if (width === 1) return leading;
  const hopeOf = (hypothesis: Hypothesis) => scoreOf(hypothesis) + hypothesis.leaning.hope;
  const hopeful = going.filter((hypothesis) => hypothesis.leaning.hope > 0 && hopeOf(hypothesis) >= floor);
  hopeful.sort((a, b) => hopeOf(b) - hopeOf(a));
  // Once it has begun a number in figures, the model will finish the format whatever was said: "1-800-439-5732".
  const inWords = going.find((each) => !/\d/.test(each.leaning.key) && scoreOf(each) >= floor - SPARE_MARGIN);
  return [...new Set([...leading, ...hopeful.slice(0, MAX_HOPEFUL), ...(inWords ? [inWords] : [])])];
}

/** Cuts a phrase that repeats up to the end back to its first occurrence. */
function withoutLoop(tokens: number[]): number[] {
  let length = tokens.length;
  for (let period = 1; period <= tokens.length / 2; period++) {
    const lastNew = tokens.findLastIndex((token, i) => token !== tokens[i - period]);
    if (tokens.length - 1 - lastNew >= period) length = Math.min(length, lastNew + 1);
  }
  return tokens.slice(0, length);
}

/** Repetition counts as a loop only when it runs past what anyone could say in the time: a card number may repeat. */
function decodedOf(hypothesis: Hypothesis, given: readonly number[]): Decoded {
  const all = hypothesis.branch.tokens().slice(given.length);
  const ended = all.at(-1) === END_TOKEN;
  const tokens = ended ? all.slice(0, -1) : withoutLoop(all);
  const confidence = Math.exp(hypothesis.logProbability / all.length) * (ended ? 1 : tokens.length / all.length);
  return { tokens, score: scoreOf(hypothesis), confidence };
}

/** The likeliest transcripts, best first. The beam is only as wide as the doubt is, so clear speech costs one path. */
export async function beamSearch(decode: Decode, options: SearchOptions): Promise<Decoded[]> {
  const { given, maxTokens } = options;
  const start = given.reduce((branch, token) => branch.child(token), new Branch());
  let live: Hypothesis[] = [{ branch: start, leaning: options.leaning, logProbability: 0, merged: 0 }];
  let ended: Hypothesis[] = [];
  while (live[0] && live[0].branch.depth < given.length + maxTokens) {
    options.signal.throwIfAborted();
    const branches = live.flatMap(({ branch }) => (branch.next ? branch : withGuesses(branch, options)));
    if (branches.some(({ next }) => !next)) await decode(branches);

    const all = live.flatMap((hypothesis) => [...continuations(hypothesis, options)]);
    ended = merged([...ended, ...all.filter(({ branch }) => branch.token === END_TOKEN)]);
    const going = merged(all.filter(({ branch }) => branch.token !== END_TOKEN));
    live = survivors(going, ended[0], options);
  }
  return [...ended, ...live].sort(byScore).map((hypothesis) => decodedOf(hypothesis, given));
}
