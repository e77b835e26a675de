import { z } from "zod";
import { field } from "#core";
import { suggestion } from "#language";
import { dialSettings } from "./dial-settings.ts";
import { languageSettings } from "./language-settings.ts";
import { mcpServerSchema } from "./mcp-settings.ts";
import { phoneNumber } from "./phone-number.ts";
import { checkNotice, recordingSchema } from "./recording-settings.ts";
import { transferSettings } from "./transfer-settings.ts";
import { pronunciationsSchema, voiceSchema } from "./voice-settings.ts";

const timezone = field.text.transform((name, context) => {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    const nearest = suggestion(name, Intl.supportedValuesOf("timeZone"));
    const advice = nearest.startsWith("Did") ? nearest : 'Use an IANA name, such as "America/New_York".';
    context.addIssue({ code: "custom", message: `unknown time zone "${name}". ${advice}` });
    return name;
  }
});

const price = z.number().min(0);

const endpoint = z.strictObject({
  url: field.url.optional(),
  name: field.text.optional(),
  keyEnv: field.keyEnv.optional(),
  headers: z.record(z.string(), field.text).optional(),
  extraBody: z.record(z.string(), z.json()).optional(),
  prices: z.strictObject({ input: price, output: price, cached: price.optional() }).optional(),
  startsInThought: field.flag.optional(),
  firstTokenMs: field.durationMs.optional(),
  stallMs: field.durationMs.default(2500),
});

export type EndpointSettings = z.infer<typeof endpoint>;

export const modelSchema = endpoint.extend({
  slowTokens: z.int().min(1).default(500),
  fallback: endpoint.extend({ name: field.text }).optional(),
});

const limit = field.durationMs.min(1).optional();
const count = z.int().min(1).optional();

/** The front matter of agent.md. */
export function settingsSchema(voices: readonly string[]) {
  const settings = z.strictObject({
    name: field.text,
    greeting: field.text.optional(),
    voice: voiceSchema(voices).optional(),
    ...languageSettings,
    ...dialSettings,
    ...transferSettings,
    pronunciations: pronunciationsSchema,
    vocabulary: field.vocabulary.default([]),
    fillers: field.flag.default(true),
    learn: field.flag.default(true),
    recording: recordingSchema,
    numbers: field.list(phoneNumber).default([]),
    timezone: timezone.default(() => new Intl.DateTimeFormat().resolvedOptions().timeZone),
    hours: field.text.optional(),
    fallback: phoneNumber.optional(),
    vars: z.record(z.string(), z.json()).default({}),
    model: z.union([modelSchema, z.literal(false)]).prefault({}),
    mcp: z.record(z.string(), mcpServerSchema).default({}),
    limits: z
      .strictObject({
        idleMs: limit,
        callMs: limit,
        toolMs: limit,
        keyMs: limit,
        fillerMs: limit,
        waitMs: limit,
        ringMs: limit,
        holdMs: limit,
        ownerMs: limit,
        fastTokens: count,
        rounds: count,
        verifyAttempts: count,
      })
      .default({}),
    turn: z.strictObject({ minWaitMs: limit, maxWaitMs: limit, maxTurnMs: limit, cutInCostMs: limit }).default({}),
  });
  return settings.superRefine(checkNotice);
}

export type AgentSettings = z.infer<ReturnType<typeof settingsSchema>>;
