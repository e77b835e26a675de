export { type CallSummary, endOrphanedCalls } from "./calls.ts";
export type { Db } from "./database.ts";
export { announce, newId } from "./outbox.ts";
export { plain } from "./plain.ts";
export type { Tables } from "./schema.ts";
export { Store } from "./store.ts";
