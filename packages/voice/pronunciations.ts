import type { Synthesizer, WordTime } from "#core";
import { respeller } from "#language";

/** A voice that says the listed words as they are respelled. Word times still refer to the text it was given. */
export function withPronunciations(voice: Synthesizer, pronunciations: Readonly<Record<string, string>>): Synthesizer {
  if (Object.keys(pronunciations).length === 0) return voice;
  const respell = respeller(pronunciations);
  return {
    async *speak(original, options) {
      const { text, originalEnd } = respell(original);
      // A respelling of several words counts as one, from the start of its first.
      let startMs: number | undefined;
      const lead = options.lead && respell(options.lead).text;
      for await (const chunk of voice.speak(text, { ...options, lead })) {
        const words: WordTime[] = [];
        for (const word of chunk.words) {
          startMs ??= word.startMs;
          const textEnd = originalEnd(word.textEnd);
          if (textEnd === undefined) continue;
          words.push({ textEnd, startMs, endMs: word.endMs });
          startMs = undefined;
        }
        yield { samples: chunk.samples, words };
      }
    },
  };
}
