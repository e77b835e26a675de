import type { Context } from "#core";
import { ASIDES, DICTATED_WORDS, isFunctionWord, likelyWords, plainWords } from "#language";
import type { Leaning } from "./beam-search.ts";
import { END_TOKEN } from "./token-tree.ts";
import { type Pieces, WordList } from "./word-list.ts";

/**
 * A term is forgiven this much of what its tokens cost, in log probability: more for a long one, which sounds like
 * little else. It always pays a share, so a term cannot beat words that the audio plainly holds.
 */
const REFUND = { base: 1, perLetter: 1, most: 12, share: 0.8 };
/** Leaving dictation costs more than staying out of it, so "can I speak to someone" is still heard as it is. */
const PENALTY = { leave: 3, aside: 1, stay: 0.5 };
const MAX_CACHED_LISTS = 64;

/** What a search listens for. */
interface Steering {
  pieces: Pieces;
  /** Names and terms, which the model underrates because they are rare. */
  terms: WordList[];
  /** The words that the expected answer is made of, if it is dictated. */
  dictation?: WordList;
  /** Words that callers say whatever was asked. */
  asides: WordList;
}

/** Scores a hypothesis word by word. */
class Steered implements Leaning {
  readonly bias: number;

  constructor(
    private readonly steering: Steering,
    /** The finished words, with their bias, and whether they ended outside the dictation. */
    private readonly before = { text: "", bias: 0, astray: false },
    private readonly word = "",
    /** Minus the log probability of the word's tokens. */
    private readonly cost = 0,
  ) {
    this.bias = before.bias + this.#biasOfWord(false);
  }

  get key(): string {
    return this.before.text + this.word;
  }

  get wanted(): number[] {
    const { terms, dictation, pieces } = this.steering;
    const dictated = dictation ? [...dictation.tokensAfter(this.word), ...pieces.tokensOf(" "), END_TOKEN] : [];
    return [...terms.flatMap((list) => list.tokensAfter(this.word)), ...dictated];
  }

  after(token: number, logProbability: number): Steered {
    const text = token === END_TOKEN ? " " : (this.steering.pieces.texts[token] ?? " ");
    const isNewWord = text.startsWith(" ") || /^\d/.test(text) || /\d$/.test(this.word);
    const from = isNewWord ? this.#finished() : this;
    const next = new Steered(this.steering, from.before, from.word + text.trim(), from.cost - logProbability);
    return text.endsWith(" ") ? next.#finished() : next;
  }

  #finished(): Steered {
    const { before, word } = this;
    if (!word) return new Steered(this.steering, before);
    const astray = !this.#isDictated(true) || (before.astray && /^[ai]$/.test(word));
    return new Steered(this.steering, { text: `${this.key} `, bias: before.bias + this.#biasOfWord(true), astray });
  }

  #isDictated(isFinished: boolean): boolean {
    return this.steering.dictation?.has(this.word, isFinished) ?? true;
  }

  #biasOfWord(isFinished: boolean): number {
    const { word, steering } = this;
    if (!word) return 0;
    // A word that has come once is cheap already, and would go on repeating if it were cheaper.
    const isTerm =
      steering.terms.some((list) => list.has(word, isFinished)) && !` ${this.before.text}`.includes(` ${word} `);
    const refund = isTerm
      ? Math.min(this.cost * REFUND.share, REFUND.base + REFUND.perLetter * word.length, REFUND.most)
      : 0;
    if (this.#isDictated(isFinished)) return refund;
    if (this.before.astray) return refund - PENALTY.stay;
    return refund - (steering.asides.has(word, isFinished) ? PENALTY.aside : PENALTY.leave);
  }
}

/** Gives the start of a search for any context. Lists are kept, since a long vocabulary is slow to index. */
export function steererOf(pieces: Pieces): (context: Context) => Leaning {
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
  return ({ expected, vocabulary, recent }) => {
    const dictated = DICTATED_WORDS[expected.kind];
    const terms = [vocabulary, recent, likelyWords(expected)].map((list) => listOf(list, isTelling));
    return new Steered({ pieces, terms, dictation: dictated && listOf(dictated), asides: listOf(ASIDES) });
  };
}
