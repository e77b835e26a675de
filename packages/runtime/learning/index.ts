export type { Briefing } from "#dialer";
export type { Approval, Card, CardLine, CardSummary, CorrectionInput, Debrief } from "#learning";
export { simulatedPlace } from "../outbound/phone.ts";
export type { Learning, LearnReport } from "./learning.ts";
