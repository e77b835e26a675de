export { type CarrierSettings, carriers } from "./carriers.ts";
export type { Peers } from "./parts.ts";
export { Playback } from "./playback.ts";
export { type TwilioSettings, twilioCarrier } from "./twilio/api.ts";
