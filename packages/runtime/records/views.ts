import { z } from "zod";
import { OUTCOMES } from "#core";

const moment = z.iso.datetime();

export const callView = z.object({
  id: z.string(),
  agent: z.string(),
  from: z.string(),
  to: z.string(),
  direction: z.enum(["inbound", "outbound"]),
  startedAt: moment,
  durationMs: z.number().nullable(),
  outcome: z.enum(OUTCOMES).nullable().describe("Null while the call is live."),
  taskId: z.string().nullable(),
  campaignId: z.string().nullable(),
  simulated: z.boolean(),
  recorded: z.boolean(),
  delayMs: z.number().nullable().describe("The median wait for a reply, once the call has ended."),
  preview: z.string().describe("The far end's first words, or the words around what was searched for."),
});

export const peaksView = z.object({
  stepMs: z.number(),
  far: z.base64().describe("One byte a step: 255 times the square root of the loudest sample."),
  agent: z.base64(),
});

export const agentView = z.object({
  name: z.string(),
  language: z.string(),
  numbers: z.array(z.string()).describe("Those that it answers. With none, it answers any."),
  records: z.boolean(),
  cannotCall: z.string().nullable().describe("Why it can place no call, if it cannot."),
});

const periodView = z.object({
  startAt: moment,
  calls: z.int(),
  completed: z.int().describe("Errands that were done, and callers who were served."),
  outcomes: z.partialRecord(z.enum(OUTCOMES), z.int()),
  durationMs: z.number().describe("Of all its calls together."),
  turns: z.int(),
  medianMs: z.number().nullable().describe("The wait for a reply, over all turns."),
  p95Ms: z.number().nullable(),
  stagesMs: z.record(z.string(), z.number()).describe("Each stage's mean part of that wait."),
});

export const figuresView = z.object({ whole: periodView, periods: z.array(periodView) });

export const erasureView = z
  .object({ calls: z.int(), recordings: z.int(), tasks: z.int(), results: z.int() })
  .describe("How many were deleted. `results` are those that no webhook had taken yet.");

export type CallView = z.infer<typeof callView>;
export type PeaksView = z.infer<typeof peaksView>;
export type AgentView = z.infer<typeof agentView>;
export type PeriodView = z.infer<typeof periodView>;
export type FiguresView = z.infer<typeof figuresView>;
export type ErasureView = z.infer<typeof erasureView>;
