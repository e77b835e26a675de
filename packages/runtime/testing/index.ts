export type { CallEvent, Outcome } from "#core";
export type { ToolCallMade } from "../replay/account.ts";
export type { SimulationResult } from "../simulate.ts";
export { runScenario } from "./run-scenario.ts";
export { type SimulatedCall, type SimulatedCallOptions, simulatedCall } from "./simulated-call.ts";
