const START_TOKEN = 1;
const END_TOKEN = 2;
/** A wrong guess costs a fraction of a step, so after the draft has been wrong once, less of it is tried at a time. */
const MAX_LATER_GUESSES = 8;

/**
 * Keeps the first `kept` tokens that it was given before, appends `tokens`, and returns for each of those
 * the log probabilities of the token after it.
 */
export type DecoderStep = (kept: number, tokens: number[]) => Promise<Float32Array[]>;

export interface SearchOptions {
  /** Tokens that are likely to come. They are checked several to a step, and never change the result. */
  draft: number[];
  voiced: boolean;
  maxTokens: number;
  signal: AbortSignal;
}

export interface Decoded {
  tokens: number[];
  /** The geometric mean of the probabilities of the tokens, the end token included. */
  confidence: number;
}

function likeliest(logProbabilities: Float32Array, from: number): number {
  let best = from;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (let token = from; token < logProbabilities.length; token++) {
    const score = logProbabilities[token] ?? bestScore;
    if (score > bestScore) {
      best = token;
      bestScore = score;
    }
  }
  return best;
}

/** What the draft says after the last token, looking near the same position since a word may have come or gone. */
function nextGuesses(tokens: number[], draft: number[]): number[] {
  const last = tokens.at(-1);
  if (last === undefined) return draft;
  const nearby = [0, 1, -1, 2, -2, 3, -3].map((shift) => tokens.length - 1 + shift);
  const match = nearby.find((index) => draft[index] === last);
  return match === undefined ? [] : draft.slice(match + 1, match + 1 + MAX_LATER_GUESSES);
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

/**
 * Takes the likeliest token at each position. Repetition counts as a loop only when it runs past what anyone could
 * say in the time, because a card number may well repeat itself.
 */
export async function greedySearch(step: DecoderStep, options: SearchOptions): Promise<Decoded> {
  const tokens: number[] = [];
  let logProbability = 0;
  while (tokens.length < options.maxTokens) {
    options.signal.throwIfAborted();
    const guesses = nextGuesses(tokens, options.draft).slice(0, options.maxTokens - tokens.length - 1);
    const rows = await step(tokens.length, [tokens.at(-1) ?? START_TOKEN, ...guesses]);
    for (const [i, row] of rows.entries()) {
      // Left to itself, the model often ends at once on digits and on spelling.
      const token = likeliest(row, options.voiced && tokens.length === 0 ? END_TOKEN + 1 : END_TOKEN);
      logProbability += row[token] ?? 0;
      if (token === END_TOKEN) return { tokens, confidence: Math.exp(logProbability / (tokens.length + 1)) };
      tokens.push(token);
      if (token !== guesses[i]) break;
    }
  }
  const kept = withoutLoop(tokens);
  return { tokens: kept, confidence: (Math.exp(logProbability / tokens.length) * kept.length) / tokens.length };
}
