export { type Attempt, attemptsAt } from "./attempts.ts";
export { type DiagnoseOptions, diagnose } from "./diagnose.ts";
export { type ExportOptions, trainingData } from "./export.ts";
export type { Example } from "./training/examples.ts";
export type { Rollout } from "./training/rollouts.ts";
export type { Diagnoses, Diagnosis } from "./views.ts";
export { type SavedDiagnosis, saveDiagnoses } from "./work-items.ts";
