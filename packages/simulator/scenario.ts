import { z } from "zod";
import { ERRAND_STATUSES, field, OUTCOMES } from "#core";
import { VOICES } from "#voice";
import { sounds } from "./company/schema.ts";

const texts = field.list(field.text).default([]);

const toolExpectation = z.preprocess(
  (given) => (typeof given === "string" ? { name: given } : given),
  z.strictObject({
    name: field.text,
    args: z.record(z.string(), z.json()).default({}),
    times: z.int().min(0).default(1),
  }),
);

const expectations = {
  says: texts,
  neverSays: texts,
  audible: texts,
  hears: texts,
  modelSees: texts,
  modelNeverSees: texts,
  neverFinds: texts,
  tools: field.list(toolExpectation).default([]),
  withinMs: field.durationMs.optional(),
};

const ofErrand = {
  status: z.enum(ERRAND_STATUSES).optional(),
  fields: z.record(z.string(), z.json()).optional(),
  keys: field.list(field.text).optional(),
  companyHears: field.list(field.text).optional(),
};

const ACTIONS = ["say", "clip", "sound", "press", "waitMs", "hangUp"] as const;

const step = z
  .strictObject({
    say: field.text.optional(),
    unsure: field.flag.optional(),
    sound: sounds.optional(),
    clip: field.text.optional(),
    channel: z.int().min(0).default(0),
    press: field.text.pipe(z.string().regex(/^[0-9#* ]+$/, '"press" takes the keys 0 to 9, * and #.')).optional(),
    waitMs: field.durationMs.optional(),
    hangUp: field.flag.optional(),
    interruptAfterMs: field.durationMs.optional(),
    afterMs: field.durationMs.optional(),
    expect: z.strictObject(expectations).optional(),
  })
  .refine(
    (given) =>
      ACTIONS.filter((action) => given[action] !== undefined).length === 1 ||
      (given.expect && !ACTIONS.some((action) => action in given)),
    `a step does one of: ${ACTIONS.join(", ")}. Start each step with "- ".`,
  );

const scriptedReply = z.strictObject({
  when: field.text.optional(),
  afterTool: field.text.optional(),
  sees: texts,
  say: field.text.optional(),
  call: field.list(z.strictObject({ name: field.text, args: z.record(z.string(), z.json()).default({}) })).default([]),
  afterMs: field.durationMs.default(300),
  tokenMs: field.durationMs.default(10),
});

const toolStub = z.strictObject({
  args: z.record(z.string(), z.json()).default({}),
  afterTool: field.text.optional(),
  result: z.json().default(null),
  error: field.text.optional(),
  afterMs: field.durationMs.default(0),
});

/** `true` takes the defaults, and `false` is the same as leaving the key out. */
const switchable = <Schema extends z.ZodType>(schema: Schema, short: (given: unknown) => unknown = (given) => given) =>
  z
    .preprocess((given) => {
      const flag = typeof given === "number" ? undefined : field.flag.safeParse(given).data;
      return flag === undefined ? short(given) : flag ? {} : undefined;
    }, schema.optional())
    .optional();

const line = {
  backchannels: switchable(
    z.strictObject({
      say: field.list(field.text).default(["Uh-huh."]),
      everyMs: field.durationMs.min(500).default(2500),
    }),
  ),
  noise: switchable(
    z.strictObject({
      db: z.number().default(-40),
      clip: field.text.optional(),
    }),
    (given) => (typeof given === "number" ? { db: given } : typeof given === "string" ? { clip: given } : given),
  ).refine((noise) => !noise || noise.db <= 0, '"noise" is a level in dB below full scale, such as -40.'),
  echo: switchable(
    z.strictObject({
      delayMs: z.number().min(20).max(1000).default(200),
      lossDb: z.number().min(0).default(15),
      roomMs: z.number().min(0).max(900).optional(),
    }),
  ),
  loss: z
    .preprocess(
      (given) => (typeof given === "string" && /^[\d.]+ ?%$/.test(given) ? Number.parseFloat(given) / 100 : given),
      z.number().refine((share) => share >= 0 && share < 1, '"loss" is a share of the frames, such as 0.05 or 5%.'),
    )
    .default(0),
  jitterMs: field.durationMs.max(5000).default(0),
  seed: z.int().min(0).max(1_000_000).default(1),
};

/** The offset is required, so that a scenario means the same on every machine. */
const moment = z
  .string()
  .refine(
    (written) =>
      /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*(?:Z|[+-]\d\d:?\d\d)$/.test(written) && !Number.isNaN(Date.parse(written)),
    '"now" needs a date, a time and an offset, as in 2027-03-01T09:00:00-08:00.',
  )
  .transform((written) => new Date(written));

/** A scenario file. */
export const scenarioSchema = z.strictObject({
  name: field.text.optional(),
  from: field.text.optional(),
  vars: z.record(z.string(), field.text).optional(),
  now: moment.optional(),
  voice: z.enum(VOICES).optional(),
  latencyMs: field.durationMs.optional(),
  ...line,
  /** The agent is given the words of each line, instead of recognising them. */
  exactWords: field.flag.default(false),
  /** With "tools" the clock stays virtual, but a tool that really runs takes as long as it did. */
  realTime: z.union([z.literal("tools"), field.flag]).default(false),
  model: z.array(scriptedReply).optional(),
  tools: z.record(z.string(), field.list(toolStub)).default({}),
  /** Whether anybody takes a transfer. */
  transferAnswered: field.flag.default(true),
  steps: z.array(step).default([]),
  /** For an errand: the company that is called, and what the owner says when asked for a fact. */
  company: field.text.optional(),
  owner: z.record(z.string(), field.text).default({}),
  expect: z.strictObject({ ...expectations, outcome: z.enum(OUTCOMES).optional(), ...ofErrand }).optional(),
});

export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioStep = Scenario["steps"][number];
export type Expectations = NonNullable<Scenario["expect"]>;
