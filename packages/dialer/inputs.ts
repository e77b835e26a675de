import { z } from "zod";
import { field, resultSchemaInput } from "#core";

/** No task rings one company more often than this. */
const MAX_CALLS = 3;

const MAX_ENTRIES = 200;
const WEEK_MS = 7 * 24 * 3_600_000;

const name = z.string().trim().min(1).max(200);
const sentence = z.string().trim().min(1).max(10_000);
const named = <Value extends z.ZodType>(value: Value) =>
  z
    .record(name, value)
    .refine((entries) => Object.keys(entries).length <= MAX_ENTRIES, `There may be ${MAX_ENTRIES} at most.`)
    .default({});

const limit = z.union([
  z.strictObject({ max: z.number() }),
  z.strictObject({ min: z.number() }),
  z.strictObject({ equals: z.union([sentence, z.number(), z.boolean()]) }),
  z.strictObject({ oneOf: z.array(sentence).min(1).max(MAX_ENTRIES) }),
]);

const delay = z.union([z.int().min(0).max(WEEK_MS), z.literal(false)]).optional();

const retryAfterMs = z.strictObject({
  busy: delay,
  no_answer: delay,
  unreachable: delay,
  interrupted: delay,
  dropped: delay,
  voicemail: delay,
  call_back: delay,
});

const fact = field.text.pipe(sentence);

export const factsInput = z.strictObject({
  facts: named(fact).describe("All that the agent may share. One that looks like a PIN or a card becomes a secret."),
  secrets: named(fact).describe("Facts that reach no log or model, and are stored only sealed."),
});

const errand = factsInput.extend({
  agent: name,
  from: name.optional().describe("The number to call from. By default, the agent's own."),
  goal: sentence,
  onBehalfOf: name.optional().describe("Named in the first sentence of each call."),
  limits: named(limit).describe("Bounds on what the agent may agree to."),
  todo: z.array(sentence).max(MAX_ENTRIES).default([]),
  resultSchema: resultSchemaInput.optional().describe("A JSON Schema for the result's fields."),
  voicemail: z
    .union([sentence, z.literal(false)])
    .optional()
    .describe("What to leave on voicemail, or false to leave nothing."),
  ownerNumber: name.optional().describe("Rung when the company wants the account holder."),
  maxCalls: z.int().min(1).max(MAX_CALLS).default(MAX_CALLS),
  retryAfterMs: retryAfterMs.default({}).describe("How long to wait after each outcome, or false not to call again."),
});

export const taskInput = errand.extend({
  to: name,
  holdOnly: z.boolean().optional().describe("Only wait for a person, and then connect ownerNumber."),
  anyway: z
    .boolean()
    .optional()
    .describe("Call even if earlier calls show that a fact is lacking, or a form is the way."),
  timezone: name.optional().describe("The callee's IANA time zone, where their number would mislead."),
  notBefore: z.iso.datetime({ offset: true }).optional(),
});

export const campaignInput = errand.extend({
  name: name.optional(),
  consent: sentence.optional().describe("How and when everyone agreed to be called. Without it, each row must say."),
  maxLiveCalls: z.int().min(1).max(10_000).default(10),
});

export const answerInput = z.strictObject({
  value: fact.optional().describe("Without it, the agent is told that no answer is coming."),
  secret: z.boolean().default(false),
});

export type TaskInput = z.input<typeof taskInput>;
export type CampaignInput = z.input<typeof campaignInput>;
export type FactsInput = z.input<typeof factsInput>;
export type AnswerInput = z.input<typeof answerInput>;
export type RetryAfterMs = z.infer<typeof retryAfterMs>;

export interface CampaignRow {
  /** Its line in the list, which rises from row to row. */
  line: number;
  /** E.164. */
  to: string;
  /** Replaces the campaign's goal. */
  goal?: string;
  /** Added to the campaign's facts. */
  facts: Record<string, string>;
  timezone?: string;
  consent?: string;
}
