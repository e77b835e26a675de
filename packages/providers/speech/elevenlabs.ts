import { z } from "zod";
import { decodeMulaw } from "#audio";
import { SAMPLES_PER_MS } from "#core";
import { type SpeechService, type VoiceEndpoint, within } from "./service.ts";
import { SocketPool, socketUrl } from "./socket-pool.ts";

const reply = z.object({
  contextId: z.string().nullish(),
  audio: z.string().nullish(),
  isFinal: z.boolean().nullish(),
  alignment: z
    .object({ chars: z.array(z.string()), charStartTimesMs: z.array(z.number()), charDurationsMs: z.array(z.number()) })
    .nullish(),
  error: z.string().nullish(),
  message: z.string().nullish(),
});
type Reply = z.infer<typeof reply>;

export function elevenLabs({ url, id, model, language, key }: VoiceEndpoint): SpeechService {
  const pool = new SocketPool<Reply>({
    url: socketUrl(url, `/v1/text-to-speech/${encodeURIComponent(id)}/multi-stream-input`, {
      model_id: model,
      ...(language && { language_code: language }),
      output_format: "ulaw_8000",
      auto_mode: "true",
      sync_alignment: "true",
      // In seconds. The default closes a quiet socket after 20.
      inactivity_timeout: "180",
    }),
    headers: key ? { "xi-api-key": key } : {},
    // A sixth open context closes the socket.
    maxContexts: 5,
    parse: (data) => reply.parse(data),
    isLast: (message) => message.isFinal === true,
    contextOf: (message) => message.contextId ?? undefined,
  });
  return {
    name: "ElevenLabs",
    request(text, { speed }, receiver, signal) {
      let receivedMs = 0;
      const receive = ({ audio, alignment, error, message }: Reply) => {
        if (error) throw new Error(message ?? error);
        // Each message counts its times from the start of its own audio.
        const times = alignment?.chars.map((character, i) => {
          const startMs = receivedMs + (alignment.charStartTimesMs[i] ?? 0);
          return { text: character, startMs, endMs: startMs + (alignment.charDurationsMs[i] ?? 0) };
        });
        if (times) receiver.times(times);
        if (audio) {
          const samples = decodeMulaw(Buffer.from(audio, "base64"));
          receivedMs += samples.length / SAMPLES_PER_MS;
          receiver.audio(samples);
        }
      };
      const settings = speed === 1 ? undefined : { speed: within(speed, 0.7, 1.2) };
      // `isFinal` comes only for a context that was closed, and closing lets flushed text finish.
      const opening = (contextId: string) => [
        { context_id: contextId, text: " ", voice_settings: settings },
        { context_id: contextId, text: `${text} `, flush: true },
        { context_id: contextId, close_context: true },
      ];
      return pool.run({ opening, cancelling: () => [], receive }, signal);
    },
  };
}
