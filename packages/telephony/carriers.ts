import formbody from "@fastify/formbody";
import websocket from "@fastify/websocket";
import type { FastifyInstance, FastifyPluginAsync } from "fastify";
import { type Clock, causeOf, realClock, type Switchboard } from "#core";
import { type AudioSocketSettings, audioSocketRoutes } from "./audio-socket/routes.ts";
import { MAX_FRAME_BYTES } from "./limits.ts";
import type { CarrierParts } from "./parts.ts";
import { type TelnyxSettings, telnyxRoutes } from "./telnyx/routes.ts";
import type { TwilioSettings } from "./twilio/api.ts";
import { twilioRoutes } from "./twilio/routes.ts";

export interface CarrierSettings {
  twilio: TwilioSettings;
  telnyx?: TelnyxSettings;
  audioSocket?: AudioSocketSettings;
}

/** A Fastify plugin that takes calls from each carrier that has settings. */
export async function carriers(
  app: FastifyInstance,
  options: CarrierSettings & Omit<CarrierParts, "clock"> & { clock?: Clock },
): Promise<void> {
  const { twilio, telnyx, audioSocket, clock = realClock(), onReport, peers } = options;
  const switchboard: Switchboard = (call) =>
    options.switchboard(call).catch((error: unknown) => {
      app.log.error({ carrierId: call.carrierId }, `Cannot take a call: ${causeOf(error)}`);
      return { fallback: undefined };
    });
  const add = <Settings>(routes: FastifyPluginAsync<CarrierParts & { settings: Settings }>, settings?: Settings) =>
    settings && app.register(routes, { switchboard, clock, onReport, peers, settings });

  await app.register(formbody);
  await app.register(websocket, { options: { maxPayload: MAX_FRAME_BYTES } });
  await add(twilioRoutes, twilio);
  await add(telnyxRoutes, telnyx);
  await add(audioSocketRoutes, audioSocket);
}
