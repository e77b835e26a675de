import { z } from "zod";
import { field, type ProcedureStep } from "#core";
import { suggestion, VALUE_KINDS } from "#language";

const identifier = z.string().regex(/^[A-Za-z_]\w*$/, "a name must be one word of letters, digits and underscores.");
const condition = { if: z.record(z.string(), z.json()).optional() };

const option = z.union([field.text, z.strictObject({ value: field.text, phrases: field.list(field.text) })]);

const branch = z.strictObject({
  say: field.text.optional(),
  askAgain: field.list(identifier).optional(),
  stop: field.flag.optional(),
  transfer: field.flag.optional(),
});

const STEP_KINDS = ["ask", "run", "confirm", "say", "transfer"];

const knownStep = z.union([
  z.strictObject({
    ask: field.text,
    slot: identifier,
    type: z.enum(VALUE_KINDS),
    length: z.int().min(1).optional(),
    past: field.flag.optional(),
    secret: field.flag.optional(),
    earliestHour: z.int().min(0).max(12).optional(),
    options: field.list(option).optional(),
    from: field.text.optional(),
    after: field.list(field.text.transform((word) => word.toLowerCase())).optional(),
    keep: field.flag.optional(),
    ...condition,
  }),
  z.strictObject({
    run: field.text,
    with: z.record(z.string(), z.json()).optional(),
    as: identifier.optional(),
    on: z.record(z.string(), branch).optional(),
    ...condition,
  }),
  z.strictObject({ confirm: field.text, ...condition }),
  z.strictObject({ say: field.text, ...condition }),
  z.strictObject({ transfer: field.text, to: field.text.optional(), ...condition }),
]);

const step: z.ZodType<ProcedureStep> = z
  .looseObject({})
  .superRefine((given, context) => {
    const keys = Object.keys(given);
    if (keys.some((key) => STEP_KINDS.includes(key))) return;
    context.addIssue({
      code: "custom",
      message: `a step cannot start with "${keys[0]}". ${suggestion(keys[0] ?? "", STEP_KINDS)}`,
    });
  })
  .pipe(z.any())
  .pipe(knownStep);

/** The front matter of SKILL.md. */
export const skillSchema = z.strictObject({
  name: field.text,
  description: field.text,
  offer: field.text.optional(),
  examples: field.list(field.text).default([]),
  steps: z.array(step).default([]),
  // The Agent Skills format has these too.
  license: z.unknown().optional(),
  compatibility: z.unknown().optional(),
  metadata: z.unknown().optional(),
  "allowed-tools": z.unknown().optional(),
});

export type SkillSettings = z.infer<typeof skillSchema>;
