import type { IncomingMessage } from "node:http";
import { z } from "zod";

const speechRequest = z.strictObject({
  context_id: z.string(),
  model_id: z.string(),
  language: z.string().length(2).optional(),
  transcript: z.string().min(1),
  voice: z.strictObject({ mode: z.literal("id"), id: z.literal("ada") }),
  continue: z.literal(false),
  add_timestamps: z.literal(true),
  output_format: z.strictObject({
    container: z.literal("raw"),
    encoding: z.literal("pcm_mulaw"),
    sample_rate: z.literal(8000),
  }),
  generation_config: z
    .strictObject({ speed: z.number().min(0.6).max(1.5).optional(), emotion: z.string().optional() })
    .optional(),
});
const message = z.union([z.strictObject({ context_id: z.string(), cancel: z.literal(true) }), speechRequest]);

export interface CartesiaService {
  /** Resolves with whether it got to the end of the text. */
  speak(request: z.infer<typeof speechRequest>, sendWord: (word: string, mulaw: Buffer) => void): Promise<boolean>;
  onCancel?(): void;
}

/** Cartesia's end of one connection. It returns what takes each message, and throws at any breach of the protocol. */
export function cartesiaSession(request: IncomingMessage, write: (message: object) => void, service: CartesiaService) {
  z.object({ "cartesia-version": z.literal("2026-03-01") }).parse(request.headers);
  z.literal("/tts/websocket").parse(request.url);
  return async (data: unknown): Promise<void> => {
    const asked = message.parse(data);
    const send = (fields: object) => write({ context_id: asked.context_id, ...fields });
    // Generation that has begun goes on.
    if ("cancel" in asked) return service.onCancel?.();
    if (asked.model_id !== "model-x") return send({ type: "error", done: true, message: "The model is not valid." });
    let samples = 0;
    const isWhole = await service.speak(asked, (word, mulaw) => {
      send({ type: "chunk", data: mulaw.toString("base64") });
      const word_timestamps = { words: [word], start: [samples / 8000], end: [(samples + mulaw.length) / 8000] };
      samples += mulaw.length;
      setTimeout(() => send({ type: "timestamps", word_timestamps }));
    });
    if (isWhole) setTimeout(send, 2, { type: "done" });
  };
}
