import { z } from "zod";
import { CAUSES, SYMPTOM_OF } from "#learning";

const sighting = z.object({
  callId: z.string(),
  startedAt: z.string(),
  atMs: z.number().describe("When in the call the fault came."),
});

const example = sighting.extend({
  what: z.string(),
  lines: z.array(z.object({ role: z.enum(["caller", "far end", "agent", "tool"]), text: z.string() })),
});

const diagnosisView = z.object({
  id: z.string().describe("The name of its files."),
  cause: z.enum(CAUSES),
  symptom: z.enum([...new Set(Object.values(SYMPTOM_OF))]),
  subject: z.string().describe("The tool, question, request or fact."),
  title: z.string(),
  calls: z.int(),
  lostCalls: z.int().describe("Those that did not reach their goal."),
  firstAt: z.string(),
  fix: z.object({ file: z.string().optional(), advice: z.string() }),
  examples: z.array(example).describe("With stand-ins for personal details."),
  sightings: z.array(sighting).describe("The latest calls."),
  scenario: z.string().describe("YAML. It fails until the fault is fixed."),
  changesState: z.string().optional().describe("A tool that changes state, and that the scenario really runs."),
});

export const diagnosesView = z.object({
  agent: z.string(),
  calls: z.int().describe("How many were read."),
  faultyCalls: z.int(),
  causes: z.int().describe("How many were found. Only the most frequent are listed."),
  diagnoses: z.array(diagnosisView),
});

export type Diagnosis = z.infer<typeof diagnosisView>;
export type Diagnoses = z.infer<typeof diagnosesView>;
