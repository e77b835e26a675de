export { CAUSES, type Cause, type Finding, SYMPTOM_OF, type Symptom } from "./findings/finding.ts";
export { findingsOf } from "./findings/index.ts";
export { redactedLog, redactorOf } from "./redaction.ts";
