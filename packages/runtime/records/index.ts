export type { CallQuery } from "#store";
export { retentionOf } from "../environment.ts";
export type { Eraser, Retention } from "./eraser.ts";
export { Recording, readRecording } from "./recording.ts";
export type { AgentView, CallView, ErasureView, FiguresView, PeaksView, PeriodView } from "./views.ts";
