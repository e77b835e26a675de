import { z } from "zod";
import { decodeMulaw } from "#audio";
import { LINE_RATE_HZ } from "#core";
import { type Delivery, type Receiver, type SpeechService, type VoiceEndpoint, within } from "./service.ts";
import { SocketPool, socketUrl } from "./socket-pool.ts";

const reply = z.object({
  type: z.string(),
  context_id: z.string().nullish(),
  data: z.string().nullish(),
  word_timestamps: z
    .object({ words: z.array(z.string()), start: z.array(z.number()), end: z.array(z.number()) })
    .nullish(),
  /** Versions of the API differ in which of these holds the cause of an error. */
  message: z.string().nullish(),
  error: z.string().nullish(),
});
type Reply = z.infer<typeof reply>;

/** Those of our emotions for which Cartesia has a name. */
const EMOTIONS = new Set(["happy", "excited", "calm", "sympathetic", "sad"]);

/** Older models take no `generation_config`, so it is sent only when a tag asks for it. */
function generationConfig({ speed, emotion }: Delivery) {
  const config = { ...(speed !== 1 && { speed: within(speed, 0.6, 1.5) }), ...(EMOTIONS.has(emotion) && { emotion }) };
  return Object.keys(config).length > 0 ? config : undefined;
}

function receive({ type, data, word_timestamps: times, message, error }: Reply, receiver: Receiver): void {
  if (type === "error") throw new Error(message ?? error ?? "it gave no cause");
  if (type === "chunk" && data) receiver.audio(decodeMulaw(Buffer.from(data, "base64")));
  if (times) {
    const atMs = (seconds = 0) => Math.round(1000 * seconds);
    receiver.times(times.words.map((text, i) => ({ text, startMs: atMs(times.start[i]), endMs: atMs(times.end[i]) })));
  }
}

export function cartesia({ url, id, model, language, key }: VoiceEndpoint): SpeechService {
  const pool = new SocketPool<Reply>({
    url: socketUrl(url, "/tts/websocket"),
    headers: { "Cartesia-Version": "2026-03-01", ...(key && { "X-API-Key": key }) },
    // Cartesia puts what one socket can carry at "dozens".
    maxContexts: 24,
    parse: (data) => reply.parse(data),
    isLast: (message) => message.type === "done",
    contextOf: (message) => message.context_id ?? undefined,
  });
  return {
    name: "Cartesia",
    request: (text, delivery, receiver, signal) =>
      pool.run(
        {
          opening: (contextId) => [
            {
              context_id: contextId,
              model_id: model,
              language,
              transcript: text,
              voice: { mode: "id", id },
              continue: false,
              add_timestamps: true,
              output_format: { container: "raw", encoding: "pcm_mulaw", sample_rate: LINE_RATE_HZ },
              generation_config: generationConfig(delivery),
            },
          ],
          // This does not stop generation that has begun. The pool drops what still comes.
          cancelling: (contextId) => [{ context_id: contextId, cancel: true }],
          receive: (message) => receive(message, receiver),
        },
        signal,
      ),
  };
}
