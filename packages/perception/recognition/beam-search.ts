import { withGuesses } from "./guesses.ts";
import { Branch, type Decode, END_TOKEN } from "./token-tree.ts";

/** No bias makes up for a token that is this much less likely than the best. */
const REACH = 14;
/** How much further behind the best hypothesis with no figures in it may fall. */
const SPARE_MARGIN = 4;
/** How much of a draft that has been wrong once is tried at a time. */
const LATER_GUESSES = { best: 8, others: 3 };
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

/** How far a search has come. Both lists are best first. */
interface Front {
  live: Hypothesis[];
  ended: Hypothesis[];
}

const scoreOf = ({ logProbability, merged, leaning }: Hypothesis) => logProbability + merged + leaning.bias;
const hopeOf = (hypothesis: Hypothesis) => scoreOf(hypothesis) + hypothesis.leaning.hope;
const hasFigures = ({ leaning }: Hypothesis) => /\d/.test(leaning.key);
const byScore = (a: Hypothesis, b: Hypothesis) => scoreOf(b) - scoreOf(a);

function* continuations(from: Hypothesis, { width, voiced }: SearchOptions): Iterable<Hypothesis> {
  const { branch, leaning } = from;
  if (!branch.next) return;
  const { logProbabilities: row, likeliest } = branch.next;
  // Left to itself, the model often ends at once on digits and on spelling.
  const first = voiced && leaning.key === "" ? END_TOKEN + 1 : END_TOKEN;
  const likely = likeliest.filter((token) => token >= first).slice(0, width);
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
    else byKey.set(hypothesis.leaning.key, { ...hypothesis });
  }
  return [...byKey.values()].sort(byScore);
}

/** Those that go on: the best few, and beside them some that are behind only for now. */
function survivors(going: Hypothesis[], ended: Hypothesis | undefined, { width, margin }: Beam): Hypothesis[] {
  const [best] = [...going.slice(0, 1), ...(ended ? [ended] : [])].sort(byScore);
  if (!best) return [];
  const floor = scoreOf(best) - margin;
  const leading = going.slice(0, width).filter((hypothesis) => scoreOf(hypothesis) >= floor);
  if (width === 1) return leading;
  const hopeful = going.filter((hypothesis) => hypothesis.leaning.hope > 0 && hopeOf(hypothesis) >= floor);
  hopeful.sort((a, b) => hopeOf(b) - hopeOf(a));
  // Once it has begun a number in figures, the model will finish the format whatever was said: "1-800-439-5732".
  const spare = scoreOf(best) - margin - SPARE_MARGIN;
  const inWords = hasFigures(best) ? going.find((each) => !hasFigures(each) && scoreOf(each) >= spare) : undefined;
  return [...new Set([...leading, ...hopeful.slice(0, MAX_HOPEFUL), ...(inWords ? [inWords] : [])])];
}

/** One token further, for the hypotheses that the decoder has seen. */
function advanced(front: Front, options: SearchOptions): Front {
  const all = front.live.flatMap((hypothesis) => [...continuations(hypothesis, options)]);
  const ended = merged([...front.ended, ...all.filter(({ branch }) => branch.token === END_TOKEN)]);
  const going = merged(all.filter(({ branch }) => branch.token !== END_TOKEN));
  return { ended, live: survivors(going, ended[0], options) };
}

function goesOn({ live }: Front, { given, maxTokens }: SearchOptions): boolean {
  return live[0] !== undefined && live[0].branch.depth < given.length + maxTokens;
}

/**
 * The branches for the next pass. While the best hypothesis follows a draft that has been checked, the search is tried
 * ahead without the others, so that the doubts all along the draft share a pass.
 */
function foreseen(from: Front, options: SearchOptions): Branch[] {
  const branches: Branch[] = [];
  for (let front = from; goesOn(front, options); front = advanced(front, options)) {
    for (const [rank, { branch }] of front.live.entries()) {
      const reach = LATER_GUESSES[rank === 0 ? "best" : "others"];
      branches.push(...(branch.next ? [branch] : withGuesses(branch, options, reach)));
    }
    if (!front.live[0]?.branch.next) break;
  }
  return [...new Set(branches)];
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
  const start = options.given.reduce((branch, token) => branch.child(token), new Branch());
  let front: Front = { live: [{ branch: start, leaning: options.leaning, logProbability: 0, merged: 0 }], ended: [] };
  for (; goesOn(front, options); front = advanced(front, options)) {
    options.signal.throwIfAborted();
    if (front.live.some(({ branch }) => !branch.next)) await decode(foreseen(front, options));
  }
  return [...front.ended, ...front.live].sort(byScore).map((hypothesis) => decodedOf(hypothesis, options.given));
}
