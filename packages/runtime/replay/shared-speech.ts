import { asJobs, realClock, type Synthesizer } from "#core";
import { PhraseCache } from "#voice";
import type { Speech } from "../speech.ts";

const CACHE_LIMITS = { maxTextChars: 300, maxAudioMs: 600_000, maxCandidates: 10_000 };

/** Each replay has its own clock, and so its own host. This spares them saying and embedding the same texts again. */
export function sharedSpeech(speech: Speech): Speech {
  const voices = new Map<string | undefined, Promise<Synthesizer>>();
  const vectors = new Map<string, Promise<Float32Array[]>>();
  return {
    perception: (...options) => speech.perception(...options),
    library: () => speech.library(),
    async voice(clock, name) {
      const loading =
        voices.get(name) ?? speech.voice(realClock(), name).then((own) => new PhraseCache(own, CACHE_LIMITS));
      voices.set(name, loading);
      const voice = await loading;
      return { speak: (text, options) => asJobs(clock, voice.speak(text, options)) };
    },
    async embedder(clock) {
      const embedder = await speech.embedder(realClock());
      return {
        embed(texts, context) {
          const key = JSON.stringify([texts, context]);
          const embedding = vectors.get(key) ?? embedder.embed(texts, context);
          vectors.set(key, embedding);
          return clock.job(embedding);
        },
      };
    },
  };
}

export function withPerception(speech: Speech, perception: Speech["perception"]): Speech {
  return {
    perception,
    voice: (clock, name) => speech.voice(clock, name),
    embedder: (clock) => speech.embedder(clock),
    library: () => speech.library(),
  };
}
