import { z } from "zod";
import { field } from "#core";

/** Where a hosted voice or recogniser is, if not at its usual host. */
export const serviceAddress = {
  url: z
    .url({ protocol: /^(?:http|ws)s?$/, error: '"url" must be a web address, such as http://127.0.0.1:8880/v1.' })
    .optional(),
  keyEnv: field.keyEnv.optional(),
};

/** The `voice` of agent.md: the name of an embedded voice, or a hosted one. */
export function voiceSchema(voices: readonly string[]) {
  const hosted = z.strictObject({
    provider: z.enum(["cartesia", "elevenlabs", "openai"]),
    id: field.text,
    model: field.text,
    ...serviceAddress,
    fallback: z.enum(voices).optional(),
    firstAudioMs: field.durationMs.min(1).default(2000),
    stallMs: field.durationMs.min(1).default(1500),
  });
  // Checked as text first, so that a mistake in a hosted voice is not reported as an unknown name.
  return z.union([z.string().pipe(z.enum(voices)), hosted]);
}

/** The `pronunciations` of agent.md: words or phrases, each with a spelling that sounds right. */
export const pronunciationsSchema = z.record(z.string().trim().min(1), field.text).default({});
