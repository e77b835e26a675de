export { browserLine } from "./browser.ts";
export { type CarrierSettings, carriers } from "./carriers.ts";
export { MAX_FRAME_BYTES, PUBLIC_PORT_LIMITS } from "./limits.ts";
export type { Peers } from "./parts.ts";
export { Playback } from "./playback.ts";
export { publicKeyOf } from "./telnyx/signature.ts";
export { Tokens } from "./tokens.ts";
export { refusalOf, type TwilioSettings, twilioCarrier } from "./twilio/api.ts";
