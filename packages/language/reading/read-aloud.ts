import { opensSentence } from "./abbreviations.ts";
import { CALENDAR_RULES } from "./calendar-rules.ts";
import { CODE_RULES, LETTER_RULES } from "./code-rules.ts";
import { CONTROL_TAG, isLineMarker, withoutInlineMarkup } from "./markup.ts";
import { BARE_NUMBER_RULES, QUANTITY_RULES } from "./quantity-rules.ts";
import { endsSentence } from "./sentence-end.ts";
import { WORD_RULES } from "./word-rules.ts";

export interface SpokenWord {
  /** The offset just past the written word, with its punctuation. */
  textEnd: number;
  spoken: string;
}

interface WrittenWord {
  text: string;
  textEnd: number;
}

/** The first that matches wins. */
const RULES = [
  ...CALENDAR_RULES,
  ...CODE_RULES,
  ...QUANTITY_RULES,
  ...LETTER_RULES,
  ...BARE_NUMBER_RULES,
  ...WORD_RULES,
];

const EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|\u200d|\ufe0f|\u20e3/gu;

function writtenWords(text: string): WrittenWord[] {
  const blank = (hidden: string) => " ".repeat(hidden.length);
  const visible = text.replace(CONTROL_TAG, blank).replace(EMOJI, blank).replaceAll("’", "'");
  const words: WrittenWord[] = [];
  let previousEnd = 0;
  for (const { 0: word, index } of visible.matchAll(/[^\s—。！？、，]+[—。！？、，]?|—/g)) {
    const opensLine = previousEnd === 0 || visible.slice(previousEnd, index).includes("\n");
    const textEnd = index + word.length;
    const isMarker = opensLine && text[textEnd] === " " && isLineMarker(word, previousEnd === 0);
    const plain = isMarker ? "" : withoutInlineMarkup(word);
    if (plain) words.push({ text: plain, textEnd });
    previousEnd = textEnd;
  }
  return words;
}

/** Text in a language that the rules do not know, with only its tags and markup taken out. */
export function readAsWritten(text: string): SpokenWord[] {
  return writtenWords(text).map(({ text: spoken, textEnd }) => ({ textEnd, spoken }));
}

function applyRules(line: string, position: number): { words: string; end: number } | undefined {
  for (const { pattern, say } of RULES) {
    pattern.lastIndex = position;
    const match = pattern.exec(line);
    const words = match && say(...Array.from(match, (group: string | undefined) => group ?? ""));
    if (words) return { words, end: pattern.lastIndex };
  }
  return undefined;
}

/** What a character that no rule reads does to the melody of the sentence, if anything. */
function prosodyMark(line: string, position: number, word: string, next: string | undefined): string {
  const character = line.charAt(position);
  if (character === ".") {
    // A rule has taken the full stop of a "No." that means "number", so this one is an answer.
    const stillEnds =
      word === "No." || next === undefined || endsSentence(word, next) || (word === "Dr." && opensSentence(next));
    return stillEnds && !/[\w,;:]/.test(line.charAt(position + 1)) ? "." : "";
  }
  if (/[,;:!?]/.test(character)) return character;
  if (character === "…") return ".";
  return /[—–()]/.test(character) || /^--?$/.test(word) ? "," : "";
}

/** Written text as the words to say, one entry for each written word or group that is read as a whole. */
export function readAloud(text: string): SpokenWord[] {
  const written = writtenWords(text);
  const line = written.map((word) => word.text).join(" ");
  const entries: SpokenWord[] = [];
  let parts: string[] = [];
  let position = 0;
  let wordEnd = -1;
  for (const [index, word] of written.entries()) {
    wordEnd += word.text.length + 1;
    while (position < wordEnd) {
      const read = applyRules(line, position);
      if (read) parts.push(read.words);
      else {
        const mark = prosodyMark(line, position, word.text, written[index + 1]?.text);
        const previous = entries.at(-1);
        const lastPart = parts.pop();
        if (lastPart) parts.push(withMark(lastPart, mark));
        else if (previous) previous.spoken = withMark(previous.spoken, mark);
      }
      position = read?.end ?? position + 1;
    }
    // A rule has read on into the next word, so the two share an entry.
    if (position > wordEnd) continue;
    if (parts.length > 0) entries.push({ textEnd: word.textEnd, spoken: parts.join(" ") });
    parts = [];
    position++;
  }
  return entries;
}

/** Keeps one mark, since espeak-ng reads some runs of punctuation by name. */
function withMark(spoken: string, mark: string): string {
  if (!mark || /[.!?]/.test(spoken.slice(-1))) return spoken;
  return /[,;:]/.test(spoken.slice(-1)) ? spoken.slice(0, -1) + mark : spoken + mark;
}
