import { EMOTIONS, type Sound } from "#core";
import { classify, type Head } from "../head.ts";

/** The least probability for a token. A false one is worse than a missed one. */
const SURE = { ofSound: 0.5, ofEmotion: 0.5 };
const TOKENS = ["laugh", "sigh", "cough"] as const;

/** One head tells speech from all other sounds, and another tells those apart. */
export interface VocalHeads {
  speech: Head;
  kind: Head;
}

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
export function verdictOf(heads: VocalHeads, summary: Float32Array): Verdict {
  const speech = probabilities(heads.speech, summary)("speech");
  if (1 - speech <= SURE.ofSound) return { speech };
  const of = probabilities(heads.kind, summary);
  const type = TOKENS.find((token) => (1 - speech) * of(token) > SURE.ofSound);
  return { speech, sound: type && { type } };
}

export function emotionOf(head: Head, summary: Float32Array): (typeof EMOTIONS)[number] | undefined {
  const of = probabilities(head, summary);
  return EMOTIONS.find((label) => of(label) > SURE.ofEmotion);
}

/** Whether a clip's words were made up for a sound. The recogniser's confidence does not tell: it can be sure of them. */
export function isWordless({ speech }: Verdict): boolean {
  return speech < 0.5;
}
