import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { concat, readAudio } from "#audio";
import { LINE_RATE_HZ } from "#core";
import type { Expectation } from "#language";

/*
 * Moonshine learned from clips of several seconds, and guesses wildly at a word or two: "five" becomes "Bye".
 * So a short phrase with known words is put before each clip, and the decoder carries on from it.
 */
const WORDS = { general: "Okay, thanks.", digits: "Okay, number" };

export interface Primer {
  text: string;
  samples: Float32Array;
}

export async function loadPrimers(): Promise<(expected: Expectation, before?: Primer) => Primer> {
  const folder = join(dirname(createRequire(import.meta.url).resolve("#package")), "models");
  const read = async (name: keyof typeof WORDS) => {
    const [samples = new Float32Array()] = await readAudio(join(folder, `primer-${name}.wav`), LINE_RATE_HZ);
    return { text: WORDS[name], samples };
  };
  const [general, digits] = await Promise.all([read("general"), read("digits")]);
  return ({ kind }, before) => {
    const primer = kind === "digits" || kind === "number" ? digits : general;
    if (!before) return primer;
    const text = `${primer.text} ${asContinuing(primer, before.text)}`.replace(/\.$/, ",");
    return { text, samples: primed(before.samples, primer) };
  };
}

/** Weighted to the loud parts, so that the silence around speech hardly counts. */
function loudness(samples: Float32Array): number {
  let [second, fourth] = [1e-12, 0];
  for (const sample of samples) {
    const power = sample * sample;
    second += power;
    fourth += power * power;
  }
  return Math.sqrt(fourth / second);
}

/** The clip with the primer before it, at the same level. */
export function primed(clip: Float32Array, { samples }: Primer): Float32Array {
  const gain = loudness(clip) / loudness(samples);
  return concat([samples.map((sample) => sample * gain), clip]);
}

/** A transcript as the model would write it after the primer, which may stop in the middle of a sentence. */
export function asContinuing({ text }: Primer, transcript: string): string {
  return text.endsWith(".") ? transcript : transcript.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
}
