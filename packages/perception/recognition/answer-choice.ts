import type { Context, Transcript } from "#core";
import { answerIn, comparableWords, isWholeCard, plainWords, spokenDigits, type Value } from "#language";

/** Added to a candidate's log probability. */
const BONUS = {
  /** It answers the question. */
  value: 2,
  /** Its digits are as many as were asked for, or pass a card's check. No digit is made up to earn this. */
  whole: 1.5,
  /** It spells a term. A recent name does not count, since callers spell the ones that were misheard. */
  term: 4,
  /** For each token that its spelled word takes. */
  piece: -2,
  /** For each S or Z in a spelling. A phone line cuts off their hiss, and the model then hears F and V. */
  sibilant: 2,
  /** It has more digits than there was time to say one by one, as when "three" is taken for "thirty". */
  crowded: -2,
};
/** Fast speech takes this long. Voice activity misses a little of it. */
const FASTEST_MS = { word: 110, digit: 170, missed: 300 };
const PLAIN_DIGIT_MS = 250;
/** The model is too sure of its first choice. Odds are raised to this power before they become a confidence. */
const SOFTENING = 0.7;

export interface Candidate extends Transcript {
  /** The log probability with its bias. */
  score: number;
}

export interface Evidence {
  context: Context;
  speechMs: number;
  /** How many tokens a word takes. Real words and names take few, and misspelled ones many. */
  countPieces(word: string): number;
}

/** Words that nobody could have said in the time were made up. Each one too many costs as much as a poor token. */
function checkedForPace(candidate: Candidate, speechMs: number): Candidate {
  const digits = spokenDigits(candidate.text).length;
  const neededMs =
    FASTEST_MS.word * comparableWords(candidate.text).length + (FASTEST_MS.digit - FASTEST_MS.word) * digits;
  const surplus = Math.max(0, neededMs - speechMs - FASTEST_MS.missed) / FASTEST_MS.word;
  return { ...candidate, score: candidate.score - 2 * surplus, confidence: candidate.confidence * 0.8 ** surplus };
}

function bonusOf(value: string, first: string, terms: string, { context, speechMs, countPieces }: Evidence): number {
  const { expected } = context;
  if (expected.kind === "digits") {
    const checks =
      value.length > first.length ? 0 : Number(value.length === expected.length) + Number(isWholeCard(value));
    return BONUS.whole * checks + BONUS.crowded * Number(value.length === 2 && speechMs < 2 * PLAIN_DIGIT_MS);
  }
  if (expected.kind !== "spelling") return 0;
  const isTerm = terms.includes(` ${plainWords(value)} `);
  if (value.length !== first.length) return BONUS.term * Number(isTerm);
  const more = (count: (word: string) => number) => count(value) - count(first);
  const pieces = /^[A-Z]{8,}$/.test(value + first) ? more(countPieces) : 0;
  const sibilants = more((word) => word.replace(/[^SZ]/g, "").length);
  return BONUS.term * Number(isTerm) + BONUS.piece * pieces + BONUS.sibilant * sibilants;
}

/**
 * Chooses among the likeliest transcripts by what was asked. Those that hold the same value pool their probability,
 * however they write it, and the winner's share of the whole is the confidence in the value.
 */
export function chooseAnswer(found: readonly Candidate[], evidence: Evidence): Transcript {
  const candidates = found.map((each) => checkedForPace(each, evidence.speechMs)).sort((a, b) => b.score - a.score);
  const values = candidates.map(({ text }) => answerIn(text, evidence.context.expected));
  const { expected, vocabulary } = evidence.context;
  const terms = expected.kind === "spelling" ? vocabulary.map((term) => ` ${plainWords(term)} `).join("\n") : "";
  const answers = new Map<Value | undefined, { best: Candidate; odds: number }>();
  for (const [index, candidate] of candidates.entries()) {
    const value = values[index];
    const bonus = value === undefined ? 0 : BONUS.value + bonusOf(`${value}`, `${values[0]}`, terms, evidence);
    const answer = answers.get(value) ?? { best: candidate, odds: 0 };
    answer.odds += Math.exp(candidate.score - (candidates[0]?.score ?? 0) + bonus);
    answers.set(value, answer);
  }
  const [value, { best, odds }] = [...answers].reduce((a, b) => (b[1].odds > a[1].odds ? b : a));
  const total = [...answers.values()].reduce((sum, answer) => sum + answer.odds ** SOFTENING, 0);
  const valueConfidence = value === undefined ? undefined : odds ** SOFTENING / total;
  // "No" that wins over a clear "now" is no less surely speech. A yes must stand on its own, since it may be consent.
  const isPlainAnswer = value === false || evidence.context.expected.kind === "choice";
  const confidence = Math.max(best.confidence, isPlainAnswer ? (candidates[0]?.confidence ?? 0) : 0);
  return { text: best.text, confidence, valueConfidence };
}
