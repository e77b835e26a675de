/** The tokens of a recogniser, as lower-case text in which a space stands for any break between words. */
export class Pieces {
  readonly texts: string[];
  readonly #byText = new Map<string, number[]>();

  constructor(written: readonly string[]) {
    this.texts = written.map((piece) => piece.toLowerCase().replace(/[^\p{L}\p{N}']+/gu, " "));
    for (const [token, text] of this.texts.entries()) {
      // Rare signs would all count as breaks, and crowd the beam.
      if (text === " " && !/^[ ,.-]$/.test(written[token] ?? "")) continue;
      this.#byText.set(text, [...this.tokensOf(text), token]);
    }
  }

  tokensOf(text: string): readonly number[] {
    return this.#byText.get(text) ?? [];
  }
}

/** Words to listen for, and the tokens that lead to them however they are split or capitalised. */
export class WordList {
  readonly #words: Set<string>;
  /** For the start of a word, the tokens that go on with it. */
  readonly #onward = new Map<string, Set<number>>();

  constructor(words: Iterable<string>, pieces: Pieces) {
    this.#words = new Set(words);
    for (const word of this.#words) {
      for (let from = 0; from <= word.length; from++) {
        const tokens = this.#onward.get(word.slice(0, from)) ?? new Set();
        this.#onward.set(word.slice(0, from), tokens);
        for (let to = from + 1; to <= word.length; to++) {
          const texts = from === 0 ? [word.slice(0, to), ` ${word.slice(0, to)}`] : [word.slice(from, to)];
          for (const token of texts.flatMap((text) => pieces.tokensOf(text))) tokens.add(token);
        }
      }
    }
  }

  /** An unfinished word counts as long as it can still become one of them. */
  has(word: string, isFinished: boolean): boolean {
    return isFinished ? this.#words.has(word) : this.#onward.has(word);
  }

  /** The tokens that go on with the unfinished word, or that start a word of the list. */
  tokensAfter(word: string): number[] {
    return [...(this.#onward.get("") ?? []), ...((word && this.#onward.get(word)) || [])];
  }
}
