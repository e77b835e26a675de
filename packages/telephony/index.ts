import type { FastifyInstance } from "fastify";
import type { Switchboard } from "#core";
import { carriers } from "./carriers.ts";
import type { TwilioSettings } from "./twilio/api.ts";

export { type CarrierSettings, carriers } from "./carriers.ts";
export type { Peers } from "./parts.ts";
export { Playback } from "./playback.ts";
export { type TwilioSettings, twilioCarrier } from "./twilio/api.ts";

export function twilioRoutes(app: FastifyInstance, options: { settings: TwilioSettings; switchboard: Switchboard }) {
  return carriers(app, { twilio: options.settings, switchboard: options.switchboard });
}
