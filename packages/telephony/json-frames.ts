import { z } from "zod";
import { decodeMulawInto, encodeMulaw, Slab } from "#audio";

export const KEY = /^[0-9A-D#*]$/;

/** No frame is kept for long, so all calls share one. */
const frames = new Slab();

export function samplesOf(base64: string): Float32Array {
  const bytes = Buffer.from(base64, "base64");
  return decodeMulawInto(frames.take(bytes.length), bytes);
}

/** The fields that Twilio and Telnyx write alike. */
export const payload = z.base64().transform(samplesOf);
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
