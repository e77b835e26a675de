import { phonemeGroups } from "./espeak.ts";
import type { Span } from "./frames.ts";
import { phonemesByWord } from "./word-alignment.ts";

/** Piper's markers for the start, for the gap after every symbol, and for the end. */
const START = "^";
const GAP = "_";
const END = "$";

export interface Pronunciation {
  ids: number[];
  /** For each reading, the ids that sound it, without the punctuation and the space after it. */
  spans: Span[];
}

type IdTable = Record<string, number[] | undefined>;

function gappedIds(symbols: string, idsOf: IdTable): number[] {
  return [...symbols].flatMap((symbol) => (idsOf[symbol] ? [...idsOf[symbol], ...(idsOf[GAP] ?? [])] : []));
}

/** A sound that is no word, given as phonemes with the mark that sets its melody. */
export function pronounceSound(phonemes: string, mark: string, idsOf: IdTable): Pronunciation {
  const span = { from: gappedIds(START, idsOf).length, to: gappedIds(START + phonemes, idsOf).length };
  return { ids: [...gappedIds(START + phonemes + mark, idsOf), ...(idsOf[END] ?? [])], spans: [span] };
}

/** The whole phrase goes to espeak at once, because a word's stress and vowels depend on its neighbours. */
export function pronounce(readings: readonly string[], language: string, idsOf: IdTable): Pronunciation {
  const wordsByReading = readings.map((reading) => reading.split(/\s+/).filter(Boolean));
  const shares = phonemesByWord(wordsByReading.flat(), phonemeGroups(readings.join(" "), language));

  const ids: number[] = [];
  const append = (symbols: string) => ids.push(...gappedIds(symbols, idsOf));
  append(START);
  const spans = wordsByReading.map((words) => {
    const span = { from: ids.length, to: ids.length };
    for (const word of words) {
      const share = shares.shift() ?? "";
      append(share.trimEnd());
      span.to = ids.length;
      // espeak drops punctuation, and the voice needs it for its intonation.
      append(/[.,;:!?]$/.exec(word)?.[0] ?? "");
      if (share.endsWith(" ") && shares.length > 0) append(" ");
    }
    return span;
  });
  return { ids: [...ids, ...(idsOf[END] ?? [])], spans };
}
