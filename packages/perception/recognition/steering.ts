import type { Context } from "#core";
import { ASIDES, DICTATED_WORDS, isFunctionWord, likelyWords, plainWords } from "#language";
import type { Leaning } from "./beam-search.ts";
import { END_TOKEN } from "./token-tree.ts";
import { type Pieces, WordList } from "./word-list.ts";

/**
 * A term is forgiven this much of what its tokens cost, in log probability. A common word is one token, and gets
 * little; a rare one takes several, each of which the model underrates. It always pays a share, so a term cannot beat
 * words that the audio plainly holds. The start of a term gets `onTrust` until it turns out to be another word.
 */
const REFUND = { first: 2, further: 4, most: 12, share: 0.8, onTrust: 6 };
/** Leaving dictation costs more than staying out of it, so "can I speak to someone" is still heard as it is. */
const PENALTY = { leave: 3, aside: 1, stay: 0.5 };
/** For a word by itself the model leans on what people most often say, which is seldom a digit. */
const LONE_WORD = { withinMs: 800, leave: 6 };
/** Callers pause in the middle of a list, where the model would sooner make up the next item than stop. */
const STOP_REFUND = 2;
/** A digit that was said is nearly certain. Several that are not are a number that the model is making up. */
const GUESSED_DIGIT = { below: Math.log(0.4), free: 1, penalty: 3 };
const MAX_CACHED_LISTS = 64;

/** What a search listens for. */
interface Steering {
  pieces: Pieces;
  terms: WordList[];
  /** The words that the expected answer is made of, if it is dictated. */
  dictation?: WordList;
  /** Words that callers say whatever was asked. */
  asides: WordList;
  leave: number;
}

/** A hypothesis's finished words, with their bias, and whether they ended outside the dictation. */
interface Before {
  text: string;
  bias: number;
  astray: boolean;
  guessedDigits: number;
}

/** The word that it is in the middle of. `cost` is minus the log probability of its tokens. */
interface Word {
  text: string;
  tokens: number;
  cost: number;
}

const NO_WORD: Word = { text: "", tokens: 0, cost: 0 };

/** Scores a hypothesis word by word. */
class Steered implements Leaning {
  readonly bias: number;
  readonly hope: number;
  readonly key: string;

  constructor(
    private readonly steering: Steering,
    private readonly before: Before = { text: "", bias: 0, astray: false, guessedDigits: 0 },
    private readonly word = NO_WORD,
  ) {
    const ifFinished = this.#biasOfWord(true);
    this.bias = before.bias + ifFinished;
    this.hope = this.#biasOfWord(false) - ifFinished;
    this.key = before.text + word.text;
  }

  get wanted(): number[] {
    const { terms, dictation, pieces } = this.steering;
    const dictated = dictation ? [...dictation.tokensAfter(this.word.text), ...pieces.tokensOf(" ")] : [];
    const stop = /\d ?$/.test(this.key) ? [END_TOKEN] : [];
    return [...terms.flatMap((list) => list.tokensAfter(this.word.text)), ...dictated, ...stop];
  }

  after(token: number, logProbability: number): Steered {
    if (token === END_TOKEN)
      return this.#finished(this.word.text || !this.key ? 0 : Math.min(STOP_REFUND, -logProbability));
    const piece = this.steering.pieces.texts[token] ?? " ";
    const isNewWord = piece.startsWith(" ") || /^\d/.test(piece) || /\d$/.test(this.word.text);
    const { before, word } = isNewWord ? this.#finished() : this;
    const longer = { text: word.text + piece.trim(), tokens: word.tokens + 1, cost: word.cost - logProbability };
    const isGuess = /^\d/.test(piece) && logProbability < GUESSED_DIGIT.below;
    const bias = before.bias - (isGuess && before.guessedDigits >= GUESSED_DIGIT.free ? GUESSED_DIGIT.penalty : 0);
    const next = new Steered(
      this.steering,
      { ...before, bias, guessedDigits: before.guessedDigits + Number(isGuess) },
      longer,
    );
    return piece.endsWith(" ") ? next.#finished() : next;
  }

  #finished(refund = 0): Steered {
    const { before, word } = this;
    const bias = this.bias + refund;
    if (!word.text) return new Steered(this.steering, { ...before, bias });
    const astray = !this.#isDictated(true) || (before.astray && /^[ai]$/.test(word.text));
    return new Steered(this.steering, { ...before, text: `${this.key} `, bias, astray });
  }

  #isDictated(isFinished: boolean): boolean {
    return this.steering.dictation?.has(this.word.text, isFinished) ?? true;
  }

  #refund(isFinished: boolean): number {
    const { text, tokens, cost } = this.word;
    const isTerm = (whole: boolean) => this.steering.terms.some((list) => list.has(text, whole));
    // A word that has come once is cheap already, and would go on repeating if it were cheaper.
    if (!isTerm(isFinished) || ` ${this.before.text}`.includes(` ${text} `)) return 0;
    const earned = REFUND.first + REFUND.further * (tokens - 1);
    return Math.min(cost * REFUND.share, isTerm(true) ? earned : Math.max(earned, REFUND.onTrust), REFUND.most);
  }

  #biasOfWord(isFinished: boolean): number {
    if (!this.word.text) return 0;
    const refund = this.#refund(isFinished);
    if (this.#isDictated(isFinished)) return refund;
    if (this.before.astray) return refund - PENALTY.stay;
    return refund - (this.steering.asides.has(this.word.text, isFinished) ? PENALTY.aside : this.steering.leave);
  }
}

/** Gives the start of a search for any context. Lists are kept, since a long vocabulary is slow to index. */
export function steererOf(pieces: Pieces): (context: Context, speechMs: number) => Leaning {
  const lists = new Map<string, WordList>();
  function listOf(terms: readonly string[], keeps = (_word: string) => true): WordList {
    const key = terms.join("\n");
    const list = lists.get(key) ?? new WordList(plainWords(key).split(" ").filter(keeps), pieces);
    lists.delete(key);
    lists.set(key, list);
    for (const oldest of [...lists.keys()].slice(0, -MAX_CACHED_LISTS)) lists.delete(oldest);
    return list;
  }
  const isTelling = (word: string) => /^\p{L}[\p{L}']{1,30}$/u.test(word) && !isFunctionWord(word);
  return ({ expected, vocabulary, recent }, speechMs) => {
    const dictated = DICTATED_WORDS[expected.kind];
    const terms = [vocabulary, recent, likelyWords(expected)].map((list) => listOf(list, isTelling));
    const { leave } = speechMs <= LONE_WORD.withinMs ? LONE_WORD : PENALTY;
    return new Steered({ pieces, leave, terms, dictation: dictated && listOf(dictated), asides: listOf(ASIDES) });
  };
}
