export { DEAD_AIR_MS } from "./findings/dead-air.ts";
export { endingOf } from "./findings/ending.ts";
export { CAUSES, type Cause, type Finding, SYMPTOM_OF, type Symptom } from "./findings/finding.ts";
export { findingsOf } from "./findings/index.ts";
export { type Group, Grouping, type KnownGroup, type Sighting } from "./groups.ts";
export { redactedLog, redactorOf, unhurriedRedactorOf } from "./redaction.ts";
export { type CallFilter, type OnProgress, storedLogs } from "./stored.ts";
export { askedStep } from "./subjects.ts";
