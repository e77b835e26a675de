import { EMOTIONS, type Sound } from "#core";
import { classify, type Head } from "../head.ts";

/** The least probability for a token. A false one is worse than a missed one. */
const SURE = { ofSound: 0.5, ofEmotion: 0.6 };
const TOKENS = ["laugh", "sigh", "cough"] as const;

/** What the encoder's summary of a clip says of it. */
export interface Verdict {
  /** The probability that the clip holds a word or a murmur. */
  speech: number;
  sound?: Sound;
}

function probabilities(head: Head, summary: Float32Array): (label: string) => number {
  const values = classify(head, summary);
  return (label) => values[head.labels.indexOf(label)] ?? 0;
}

/** Breaths, sneezes, a cleared throat and other noises are told from speech too, but have no token. */
export function verdictOf(head: Head, summary: Float32Array): Verdict {
  const of = probabilities(head, summary);
  const type = TOKENS.find((token) => of(token) > SURE.ofSound);
  return { speech: of("speech"), sound: type && { type } };
}

export function emotionOf(head: Head, summary: Float32Array): (typeof EMOTIONS)[number] | undefined {
  const of = probabilities(head, summary);
  return EMOTIONS.find((label) => of(label) > SURE.ofEmotion);
}

/** Whether a clip's words were made up for a sound. Words that the recogniser is sure of take more evidence. */
export function isWordless({ speech }: Verdict, confidence: number): boolean {
  return speech < (confidence > 0.8 ? 0.2 : 0.45);
}
