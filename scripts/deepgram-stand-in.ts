import { z } from "zod";

const flag = z.enum(["true", "false"]);
const terms = z.array(z.string().min(1)).refine((list) => Buffer.byteLength(list.join(" ")) <= 1000);
const query = z.strictObject({
  model: z.string(),
  language: z.string(),
  encoding: z.literal("mulaw"),
  sample_rate: z.literal("8000"),
  interim_results: z.literal("true"),
  endpointing: z.literal("false"),
  punctuate: flag,
  numerals: flag,
  mip_opt_out: z.literal("true"),
  keyterm: z.string().optional(),
  keywords: z.string().optional(),
});
const control = z.union([
  z.strictObject({ type: z.enum(["KeepAlive", "Finalize", "CloseStream"]) }),
  z.strictObject({
    type: z.literal("Configure"),
    keyterms: terms,
    features: z.strictObject({ numerals: z.boolean() }),
  }),
]);

const MULAW_ZERO = 0xff;

export interface DeepgramService {
  transcribe(mulaw: Buffer): string[];
  /** Words become final after this much audio, at the next change of level. */
  finalEveryMs: number;
  onSettings?(settings: { language: string; terms: string[]; digits: boolean }): void;
  onKeepAlive?(): void;
}

/** Deepgram's end of one connection. It returns what takes each message, and throws at any breach of the protocol. */
export function deepgramSession(path: string, send: (message: object) => void, service: DeepgramService) {
  const url = new URL(path, "ws://stand-in");
  z.literal("/v1/listen").parse(url.pathname);
  const { model, language, numerals } = query.parse(Object.fromEntries(url.searchParams));
  const [taken, refused] = model === "nova-3" ? ["keyterm", "keywords"] : ["keywords", "keyterm"];
  z.literal(false).parse(url.searchParams.has(refused));
  const first = { language, terms: terms.parse(url.searchParams.getAll(taken)), digits: numerals === "true" };
  service.onSettings?.(first);
  let pieces: Buffer[] = [];
  let [start, length, reported] = [0, 0, 0];
  const seconds = (samples: number) => Number((samples / 8000).toFixed(2));

  function result(is_final: boolean, from_finalize = false): void {
    const words = service.transcribe(Buffer.concat(pieces));
    const best = {
      transcript: words.join(" "),
      confidence: 0.95,
      words: words.map((word) => ({ word, confidence: word === "Friday" ? 0.6 : 0.99 })),
    };
    const times = { start: seconds(start), duration: seconds(length) };
    send({
      type: "Results",
      ...times,
      is_final,
      from_finalize,
      speech_final: false,
      channel: { alternatives: [best] },
    });
    reported = length;
    if (!is_final) return;
    pieces = [];
    [start, length, reported] = [start + length, 0, 0];
  }

  return (data: Buffer, isBinary: boolean): void => {
    if (isBinary) {
      if (data.length === 0) throw new Error("An empty frame closes the stream.");
      const endsWord = data[0] !== pieces.at(-1)?.at(-1) || data[0] === MULAW_ZERO;
      if (endsWord && length >= 8 * service.finalEveryMs) result(true);
      pieces.push(data);
      length += data.length;
      if (length - reported >= 4000) result(false);
      return;
    }
    const message = control.parse(JSON.parse(String(data)));
    if (message.type === "KeepAlive") service.onKeepAlive?.();
    if (message.type === "Configure")
      service.onSettings?.({ language, terms: message.keyterms, digits: message.features.numerals });
    // With little audio left, there is no answer.
    if (message.type === "Finalize" && length > 800) result(true, true);
  };
}
