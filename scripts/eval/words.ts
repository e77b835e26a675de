import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { comparableWords } from "#language";
import { loadAgent, readChannel, transcribe } from "#runtime";
import { readCalls } from "../recordings.ts";
import { type Evaluate, share } from "./figure.ts";

/** Names that no caller of a bank says. They show whether a vocabulary puts words into audio that lacks them. */
const DECOYS =
  `Abernathy Bellingham Castellano Delacroix Eastwick Fairbanks Galloway Hollister Ibuprofen Jaworski Kowalczyk
  Lindqvist Metformin Nakamura Okafor Pemberton Quintero Rosalind Szabo Thibodeaux Underhill Valdosta Whitaker Xiomara
  Yarborough Zelinsky Chex Sabine Mane Carr Dex Tate Noah Hy Yates Thane`.split(/\s+/);

/** Substitutions, insertions and deletions. Each distinct word becomes one character for the edit distance. */
export function wordErrors(reference: readonly string[], heard: readonly string[]): number {
  const vocabulary = [...new Set([...reference, ...heard])];
  const spell = (words: readonly string[]) =>
    words.map((word) => String.fromCharCode(vocabulary.indexOf(word))).join("");
  return distance(spell(reference), spell(heard));
}

/** Streams the caller's whole channel of each call, with nothing known of what was asked. */
export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const calls = await readCalls(join(corpus, "calls"));
  const { vocabulary } = await loadAgent("examples/bank");
  const decoys = new Set(DECOYS.map((decoy) => decoy.toLowerCase()));
  const total = { words: 0, errors: 0, decoyErrors: 0, decoysHeard: 0 };
  for (const [index, { audioFile, callerChannel, turns }] of calls.entries()) {
    const samples = await readChannel(audioFile, callerChannel);
    const reference = comparableWords(turns.map(({ words }) => words).join(". "));
    const heard = await transcribe(speech, samples, { vocabulary });
    const misled = comparableWords(await transcribe(speech, samples, { vocabulary: DECOYS }));
    const errors = wordErrors(reference, comparableWords(heard));
    total.words += reference.length;
    total.errors += errors;
    total.decoyErrors += wordErrors(reference, misled);
    total.decoysHeard += misled.filter((word) => decoys.has(word) && !reference.includes(word)).length;
    show(`said:  ${reference.join(" ")}\nheard: ${heard} (${errors} errors)`);
    progress(index + 1, calls.length);
  }
  const { words, errors, decoyErrors, decoysHeard } = total;
  return [
    {
      what: "Word errors, callers, with the bank's vocabulary",
      measured: share(errors, words),
      target: "10%",
      met: errors <= 0.1 * words,
    },
    { what: `Word errors with ${DECOYS.length} names that nobody says instead`, measured: share(decoyErrors, words) },
    { what: "Words heard as one of those names", measured: share(decoysHeard, words) },
  ];
};
