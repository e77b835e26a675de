export type { Approval, Card, CardLine, CardSummary, CorrectionInput, Debrief } from "#learning";
