import { z } from "zod";
import { routeSchema } from "#core";

/** The parts of a card, with their headings, in the order of its file. */
export const SECTIONS = {
  errand: "Errand",
  name: "Company",
  form: "Instead of calling",
  asks: "They ask for",
  route: "Menu",
  steps: "Steps",
  rules: "Rules",
  offers: "Offers",
  price: "Usual price",
  links: "Links",
  numbers: "Other numbers",
  notes: "Notes",
} as const;

export type Section = keyof typeof SECTIONS;

const section = z.enum(Object.keys(SECTIONS) as Section[]);
const moment = z.iso.datetime();
const company = z.string().nullable().describe("Its number, or null for the people on campaigns' lists.");

const evidence = z.object({
  callId: z.string(),
  startedAt: moment,
  atMs: z.number().describe("The time in the call at which the words ended."),
  quote: z.string().describe("The far end's words, with personal data left out."),
});

const support = z.object({ calls: z.int(), evidence: z.array(evidence).describe("The latest few, newest first.") });

const cardLine = support.extend({
  id: z.string(),
  section,
  text: z.string(),
  by: z.enum(["calls", "owner"]),
  state: z
    .enum(["holds", "waiting", "outdated", "overruled"])
    .describe("Only a line that holds is used. Others await approval, or gave way to a newer call or to the owner."),
  against: support.optional().describe("The calls that showed otherwise."),
});

const statistics = z.object({
  calls: z.int(),
  succeeded: z.int(),
  successRate: z.number().nullable().describe("From 0 to 1."),
  outcomes: z.record(z.string(), z.int()),
  meanDurationMs: z.number().nullable(),
  meanHoldMs: z.number().nullable(),
  lastCallAt: moment.nullable(),
});

const priceRange = z.object({ count: z.int(), lowest: z.number(), usual: z.number(), highest: z.number() });

export const cardView = z.object({
  id: z.string(),
  agent: z.string(),
  company,
  name: z.string().nullable().describe("What the company calls itself."),
  errand: z.string(),
  file: z.string().describe("Its path within the folder of cards."),
  statistics,
  prices: priceRange.nullable(),
  route: routeSchema.nullable(),
  lines: z.array(cardLine),
});

/** Above the cards: all errands at one company, or one kind of errand at all companies. */
export const summaryView = z.object({
  agent: z.string(),
  of: z.enum(["company", "errand"]),
  title: z.string().describe("The company's number, or the kind of errand."),
  file: z.string(),
  statistics,
  prices: priceRange.nullable(),
  asks: z.array(z.string()).describe("What is commonly asked for."),
  cards: z.array(cardView.pick({ id: true, company: true, errand: true, statistics: true })),
});

export const approvalView = cardLine.extend({ cardId: z.string(), company, errand: z.string() });

export const debriefView = z.object({
  callId: z.string(),
  startedAt: moment,
  cardId: z.string().nullable(),
  outcome: z.string(),
  summary: z.string(),
  durationMs: z.number(),
  observations: z.array(
    evidence.pick({ atMs: true, quote: true }).extend({ section, text: z.string(), by: z.enum(["code", "model"]) }),
  ),
});

export const correctionInput = z.strictObject({
  add: z
    .array(z.strictObject({ section, text: z.string().trim().min(1).max(1000) }))
    .max(100)
    .default([]),
  remove: z.array(z.string()).max(100).default([]).describe("The ids of lines to strike out, or to reject."),
  approve: z.array(z.string()).max(100).default([]).describe("The ids of lines that are waiting."),
});

export type Evidence = z.infer<typeof evidence>;
export type CardLine = z.infer<typeof cardLine>;
export type Statistics = z.infer<typeof statistics>;
export type PriceRange = z.infer<typeof priceRange>;
export type Card = z.infer<typeof cardView>;
export type CardSummary = z.infer<typeof summaryView>;
export type Approval = z.infer<typeof approvalView>;
export type Debrief = z.infer<typeof debriefView>;
export type CorrectionInput = z.input<typeof correctionInput>;
