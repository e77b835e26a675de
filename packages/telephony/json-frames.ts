import { z } from "zod";
import { decodeMulawInto, encodeMulaw, Slab } from "#audio";

export const KEY = /^[0-9A-D#*]$/;

/** No frame is kept for long, so all calls share one. */
const frames = new Slab();

/** Node skips what is not base64, so only text that it would have written itself is taken. */
function samplesOf(text: string, context: z.RefinementCtx): Float32Array {
  const bytes = Buffer.from(text, "base64");
  if (bytes.toString("base64") !== text) context.addIssue("Invalid base64-encoded string");
  return decodeMulawInto(frames.take(bytes.length), bytes);
}

/** The fields that Twilio and Telnyx write alike. */
export const payload = z.string().transform(samplesOf);
export const dtmfFrame = z.object({ event: z.literal("dtmf"), dtmf: z.object({ digit: z.string().regex(KEY) }) });
export const markFrame = z.object({ event: z.literal("mark"), mark: z.object({ name: z.string() }) });
export const stopFrame = z.object({ event: z.literal("stop") });

export function payloadOf(samples: Float32Array): string {
  return Buffer.from(encodeMulaw(samples).buffer).toString("base64");
}

type EventSchema = z.ZodObject<{ event: z.ZodLiteral<string> }>;

/** A reader of JSON messages. It throws on a malformed one, and passes over events that have no schema. */
export function frameReader<Schema extends EventSchema>(schemas: readonly Schema[]) {
  const byEvent = new Map(schemas.map((schema) => [schema.shape.event.value, schema]));
  return (message: Buffer): z.output<Schema> | undefined => {
    let json: { event?: unknown } | null;
    try {
      json = JSON.parse(message.toString());
    } catch {
      throw new Error("it is not JSON");
    }
    if (typeof json?.event !== "string") throw new Error('it has no "event"');
    const result = byEvent.get(json.event)?.safeParse(json);
    if (result?.error) throw new Error(`${result.error.issues[0]?.path.join(".")}: ${result.error.issues[0]?.message}`);
    return result?.data as z.output<Schema> | undefined;
  };
}
