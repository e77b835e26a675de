export { DEFAULT_TURN_LIMITS, patienceMs, type TurnLimits } from "./patience.ts";
