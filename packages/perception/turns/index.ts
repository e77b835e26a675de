export { DEFAULT_TURN_LIMITS, patienceMs, TURN_MODEL, type TurnLimits } from "./patience.ts";
export { CLOSED_KINDS, featuresOf, finalityOf, OVER, type Pause, type TurnModel, WAITS_MS } from "./pause-model.ts";
