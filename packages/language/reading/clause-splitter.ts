import { CONTROL_TAG, isLineMarker, withoutInlineMarkup } from "./markup.ts";
import { endsClause, isPhraseBoundary, isSeam } from "./phrase-boundaries.ts";
import { endsSentence } from "./sentence-end.ts";

interface Limits {
  /** Whether the first piece goes out at the first clause or phrase. */
  hurryFirst: boolean;
  /** From this length on, a sentence is split at its next comma. */
  longChars: number;
  maxChars: number;
}

const FOR_SPEECH: Limits = { hurryFirst: true, longChars: 100, maxChars: 240 };
const WHOLE_SENTENCES: Limits = { hurryFirst: false, longChars: Infinity, maxChars: Infinity };

/** Fewer words than this do not play for long enough to cover the synthesis of the rest. */
const FIRST_PHRASE_WORDS = 5;
/** An opening plays while the rest of its clause is written. */
const OPENING_SYLLABLES = 2;
/** A line this long may have been wrapped by an editor; a shorter one was ended on purpose. */
const WRAPPED_LINE_CHARS = 50;

interface Word {
  text: string;
  /** The word as it is judged: without control tags. */
  said: string;
  spaceBefore: boolean;
}

/** Decides one character at a time, so the way a stream was cut up cannot affect the result. */
class Splitter {
  readonly #limits: Limits;
  #released: string[] = [];
  #isFirstPiece = true;
  #hasOpened = false;
  #words: Word[] = [];
  #chars = 0;
  #partial = "";
  #spaceBefore = false;
  #line = { isFirst: true, isHeading: false, chars: 0, previousChars: 0 };

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Takes more text, and returns the pieces that it completes. */
  push(piece: string): string[] {
    for (const character of piece) this.#take(character);
    return this.#released.splice(0);
  }

  /** Returns what is left. The next `push` starts a new reply. */
  flush(): string[] {
    this.#endWord("");
    this.#release();
    this.#isFirstPiece = true;
    this.#hasOpened = false;
    this.#line = { isFirst: true, isHeading: false, chars: 0, previousChars: 0 };
    return this.#released.splice(0);
  }

  /** The first words of a reply, if the voice can start on them and carry on unnoticed with the next piece. */
  opening(): { text: string; runsOn: string } | undefined {
    const said = this.#words.map((word) => word.said);
    const syllables = said.join(" ").match(/[aeiouy]+(?<!\w[^aeiouy]e\b)/gi)?.length ?? 0;
    const isPlain = this.#words.every((word) => word.said === word.text);
    if (!this.#isFirstPiece || this.#hasOpened || !isPlain || syllables < OPENING_SYLLABLES) return undefined;
    if (!isSeam(said.at(-1) ?? "", this.#partial)) return undefined;
    this.#release();
    this.#hasOpened = true;
    this.#isFirstPiece = true;
    return { text: this.#released.splice(0).join(" "), runsOn: this.#partial };
  }

  #take(character: string): void {
    if (/\s/.test(character)) {
      this.#endWord(character);
      this.#spaceBefore = true;
      if (character === "\n") this.#endLine();
      return;
    }
    this.#partial += character;
    // Chinese and Japanese put no space after a sentence.
    if ("—。！？".includes(character) || this.#partial.length >= this.#limits.maxChars) this.#endWord("");
  }

  #endLine(): void {
    const { isFirst, isHeading, chars } = this.#line;
    if (isHeading || chars === 0) this.#release();
    this.#line = { isFirst: isFirst && chars === 0, isHeading: false, chars: 0, previousChars: chars };
  }

  #endWord(terminator: string): void {
    const raw = this.#partial;
    if (!raw) return;
    this.#partial = "";
    const line = this.#line;
    if (line.chars === 0 && terminator === " " && isLineMarker(raw, line.isFirst)) {
      if (!raw.startsWith(">")) this.#release();
      line.isHeading ||= raw.startsWith("#");
      return;
    }
    const text = withoutInlineMarkup(raw);
    if (!text) return;
    const wasWrapped = line.previousChars >= WRAPPED_LINE_CHARS || /^\p{Ll}/u.test(text);
    if (line.chars === 0 && (!wasWrapped || raw.startsWith("|"))) this.#release();
    line.chars += text.length + 1;
    this.#add({ text, said: text.replace(CONTROL_TAG, ""), spaceBefore: this.#spaceBefore });
    this.#spaceBefore = false;
  }

  #add(word: Word): void {
    if (this.#breaksBefore(word.said)) this.#release();
    while (this.#words.length > 0 && this.#chars + word.text.length > this.#limits.maxChars) {
      this.#release(this.#lastBoundary());
    }
    this.#words.push(word);
    this.#chars += word.text.length + 1;
    if (this.#breaksBefore(undefined)) this.#release();
  }

  #breaksBefore(next: string | undefined): boolean {
    const last = this.#words.at(-1)?.said;
    if (!last) return false;
    if (endsSentence(last, next)) return true;
    const hurry = this.#limits.hurryFirst && this.#isFirstPiece;
    if ((hurry || this.#chars >= this.#limits.longChars) && endsClause(last, next)) return true;
    if (!hurry || next === undefined || !isPhraseBoundary(last, next)) return false;
    return this.#words.filter((word) => word.said).length >= FIRST_PHRASE_WORDS;
  }

  /** How many of the waiting words to release when they have grown too long. */
  #lastBoundary(): number {
    const index = this.#words.findLastIndex(({ said }, at) => {
      const next = this.#words[at + 1]?.said;
      return next !== undefined && (endsClause(said, next) || isPhraseBoundary(said, next));
    });
    return index < 0 ? this.#words.length : index + 1;
  }

  #release(count = this.#words.length): void {
    const words = this.#words.splice(0, count);
    if (words.length === 0) return;
    this.#chars -= words.reduce((sum, word) => sum + word.text.length + 1, 0);
    this.#released.push(words.map((word, at) => (at > 0 && word.spaceBefore ? ` ${word.text}` : word.text)).join(""));
    if (words.some((word) => word.said)) this.#isFirstPiece = false;
  }
}

/** Turns a stream of text into pieces to synthesise, without Markdown and with control tags left in place. */
export class ClauseSplitter extends Splitter {
  constructor() {
    super(FOR_SPEECH);
  }
}

/** The sentences of a complete text, however long, without Markdown. A heading or a list item counts as one. */
export function sentences(text: string): string[] {
  const splitter = new Splitter(WHOLE_SENTENCES);
  return [...splitter.push(text), ...splitter.flush()];
}
