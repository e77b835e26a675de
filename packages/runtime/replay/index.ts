export type { Line } from "./account.ts";
export type { ReplayOptions } from "./options.ts";
export { type ReplayError, replay } from "./replay.ts";
export type { ReplayResult } from "./result.ts";
export { recordingsIn } from "./sources.ts";
