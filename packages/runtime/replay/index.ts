export type { Line } from "./account.ts";
export type { Row } from "./changes.ts";
export type { ReplayOptions } from "./options.ts";
export { type ReplayError, replay } from "./replay.ts";
export type { ReplayResult } from "./result.ts";
export { scenarioFromCall, scenarioText } from "./scenario-from-call.ts";
export { type Source, sourcesOf } from "./sources.ts";
