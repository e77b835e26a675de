import { causeOf, SAMPLES_PER_MS, type SpeakOptions, type SpeechChunk, type Synthesizer } from "#core";
import { cartesia } from "./cartesia.ts";
import { Download, type VoiceDeadlines } from "./download.ts";
import { elevenLabs } from "./elevenlabs.ts";
import { openAiSpeech } from "./openai-speech.ts";
import { type Delivery, failureOf, type VoiceEndpoint } from "./service.ts";
import type { Reading } from "./word-timer.ts";

const SERVICES = { cartesia, elevenlabs: elevenLabs, openai: openAiSpeech };

/** Services differ by model in the tags they know and read out the rest, so a cue is sent as an English word or not at all. */
const CUE_WORDS: Record<string, string> = {
  THINKING: "Hmm...",
  SEARCHING: "Uh...",
  UNCERTAIN: "Um...",
  CLEAR_THROAT: "Ahem.",
  LAUGH: "Ha ha.",
};
const CUE_PAUSE_MS = 350;

/** Turns tagged text into plain words to say, in runs of one manner. */
export type Reader = (text: string, before?: string) => { cue?: string; manner: Delivery; words: readonly Reading[] }[];

export interface HostedVoiceOptions extends VoiceEndpoint, VoiceDeadlines {
  provider: keyof typeof SERVICES;
}

/** A hosted synthesiser as a voice. It starts to connect at once. */
export function hostedVoice(settings: HostedVoiceOptions, read: Reader): Synthesizer {
  const service = SERVICES[settings.provider](settings);

  async function* request(readings: Reading[], manner: Delivery, options: SpeakOptions): AsyncGenerator<SpeechChunk> {
    const { signal } = options;
    signal.throwIfAborted();
    const download = new Download(service, readings, manner, settings);
    const cancel = () => download.cancel();
    signal.addEventListener("abort", cancel);
    try {
      yield* download.read(options);
    } catch (error) {
      signal.throwIfAborted();
      throw new Error(failureOf(service.name, causeOf(error), settings.key));
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }

  return {
    async *speak(text, options) {
      let sentMs = 0;
      for (const { cue, manner, words } of read(text, options.before)) {
        const cueWord = cue && !settings.language ? CUE_WORDS[cue] : undefined;
        if (cue && !cueWord) {
          sentMs += CUE_PAUSE_MS;
          yield { samples: new Float32Array(CUE_PAUSE_MS * SAMPLES_PER_MS), words: [] };
        }
        const readings = [...(cueWord ? [{ spoken: cueWord }] : []), ...words];
        if (readings.length === 0) continue;
        const offsetMs = sentMs;
        for await (const { samples, words: times } of request(readings, manner, options)) {
          sentMs += samples.length / SAMPLES_PER_MS;
          const moved = (atMs: number) => Math.floor(offsetMs + atMs);
          yield {
            samples,
            words: times.map((word) => ({ ...word, startMs: moved(word.startMs), endMs: moved(word.endMs) })),
          };
        }
      }
    },
  };
}
