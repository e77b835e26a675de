import { stemmer } from "stemmer";

/** BM25's usual constants: how soon a repeated word stops counting, and how much a long text is discounted. */
const K1 = 1.2;
const B = 0.75;

/** Callers say these all the time and documents seldom do, so their rarity would pass for meaning. The last are parts of contractions. */
const STOP_WORDS = new Set(
  `a about all also am an and any anyone anything are as at be been but by can could did do does for from get go going
  got had has have he hello her here hey hi him his how i if in is it its just know like me much my need no not of oh ok
  okay on or our please she should so some someone something tell than thanks that the their them then there they this
  to uh um us want was we well were what when where which who why will with wondering would yeah yes you your
  d doesn don isn ll m re s t ve`.split(/\s+/),
);

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|\p{N}+|(?:(?!${UNSPACED})\p{L})+`, "gu");

export const isStopWord = (word: string) => STOP_WORDS.has(word);

/** The stems of the words that carry a text's meaning. */
export function termsOf(text: string): string[] {
  const words = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").match(WORD) ?? [];
  return words.filter((word) => !isStopWord(word)).map((word) => stemmer(word));
}

/** For each term, the texts that have it, once for each time that they do. */
export class KeywordIndex {
  readonly postings = new Map<string, number[]>();
  readonly lengths: number[] = [];
  totalLength = 0;

  add(terms: readonly string[]): void {
    const text = this.lengths.push(terms.length) - 1;
    this.totalLength += terms.length;
    for (const term of terms) {
      const holders = this.postings.get(term);
      if (holders) holders.push(text);
      else this.postings.set(term, [text]);
    }
  }
}

/** The BM25 score of every text of the indexes, one index after another, as if they were one. */
export function bm25(indexes: readonly KeywordIndex[], terms: readonly string[]): Float32Array {
  const count = indexes.reduce((sum, { lengths }) => sum + lengths.length, 0);
  const meanLength = indexes.reduce((sum, { totalLength }) => sum + totalLength, 0) / count;
  const scores = new Float32Array(count);
  for (const term of new Set(terms)) {
    const places: number[] = [];
    const weights: number[] = [];
    let offset = 0;
    for (const { postings, lengths } of indexes) {
      const holders = postings.get(term) ?? [];
      for (let start = 0, end = 0; start < holders.length; start = end) {
        const text = holders[start] ?? 0;
        while (holders[end] === text) end++;
        const times = end - start;
        places.push(offset + text);
        weights.push((times * (K1 + 1)) / (times + K1 * (1 - B + (B * (lengths[text] ?? 0)) / meanLength)));
      }
      offset += lengths.length;
    }
    const rarity = Math.log(1 + (count - places.length + 0.5) / (places.length + 0.5));
    for (const [at, place] of places.entries()) scores[place] = (scores[place] ?? 0) + rarity * (weights[at] ?? 0);
  }
  return scores;
}
