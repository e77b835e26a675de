import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { IncomingCall } from "#core";
import { Forwarding } from "../forwarding.ts";
import type { CarrierParts } from "../parts.ts";
import { Recent } from "../recent.ts";
import { baseOf, refuse, varsOf } from "../requests.ts";
import { lineOf } from "../stream.ts";
import { streamRoute } from "../stream-route.ts";
import { telnyxCodec } from "./codec.ts";
import { Commands, stateOf } from "./commands.ts";
import { publicKeyOf, signatureProblem } from "./signature.ts";

export interface TelnyxSettings {
  /** The account's Ed25519 key, in base64. */
  publicKey: string;
  apiKey: string;
  /** Replaces https://api.telnyx.com. */
  apiUrl?: string;
  /** The address that Telnyx reaches us at. Without it, the request's own headers are used. */
  publicUrl?: string;
}

const STREAM_ENDS = ["streaming.stopped", "streaming.failed"];

const webhook = z.object({
  data: z.object({
    event_type: z.string(),
    payload: z.object({
      call_control_id: z.string().min(1),
      direction: z.string().optional(),
      from: z.string().default(""),
      to: z.string().default(""),
      client_state: z.string().nullish(),
    }),
  }),
});

function eventOf(body: Buffer) {
  try {
    return webhook.parse(JSON.parse(body.toString())).data;
  } catch {
    return undefined;
  }
}

/** The routes that answer Telnyx: a Voice API application's webhook, and the media stream. */
export async function telnyxRoutes(app: FastifyInstance, parts: CarrierParts & { settings: TelnyxSettings }) {
  const { settings, switchboard, clock } = parts;
  const key = publicKeyOf(settings.publicKey);
  const forwarding = new Forwarding(parts);
  const commands = new Commands({
    ...settings,
    clock,
    onError: (message, carrierId) => app.log.error({ carrierId }, message),
  });
  const invite = streamRoute(app, { path: "/telnyx/stream", codec: telnyxCodec, clock, forwarding });
  const seen = new Recent();

  async function admit(call: IncomingCall, base: string): Promise<unknown> {
    const { carrierId } = call;
    const answer = await switchboard(call);
    if (!answer) return commands.reject(carrierId, "CALL_REJECTED");
    const { connect, fallback } = answer;
    if (!connect) return fallback ? commands.answer(carrierId, fallback) : commands.reject(carrierId, "USER_BUSY");

    const end = (toFallback: boolean) =>
      toFallback ? commands.fallBack(carrierId, fallback) : commands.hangUp(carrierId);
    // A token that goes unused proves nothing: the webhook may have come twice, and another server have the call.
    const { url } = invite({ carrierId, base }, { started: (stream) => connect(lineOf(stream, end)) });
    return commands.answer(carrierId, fallback, url);
  }

  /** Sees to a caller who has no agent. Any server can, since the event carries all that is needed. */
  async function rescue({ event_type: type, payload }: z.infer<typeof webhook>["data"]): Promise<void> {
    const { call_control_id: id, client_state } = payload;
    const state = stateOf(client_state);
    if (state?.step === "streaming" && STREAM_ENDS.includes(type)) await commands.fallBack(id, state.fallback);
    else if (state?.step === "unserved" && type === "call.answered") await commands.fallBack(id, state.fallback);
    else if (state?.step === "fallback" && type === "call.hangup") await commands.apologise(state.caller);
    else if (state?.step === "apology" && type === "call.speak.ended") await commands.hangUp(id);
  }

  // The signature is over the bytes as they were sent.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_, body, done) => done(null, body));

  app.post<{ Body: Buffer | undefined }>("/telnyx/voice", async (request, reply) => {
    const { headers, body = Buffer.alloc(0) } = request;
    const problem = signatureProblem(key, headers, body);
    if (problem) return refuse(reply, 403, problem);
    const event = eventOf(body);
    if (!event) return refuse(reply, 400, "This is not a call's event. Set the application's webhooks to API v2.");

    const { call_control_id: carrierId, from, to, direction } = event.payload;
    const isNew = event.event_type === "call.initiated" && direction === "incoming" && !seen.has(carrierId);
    const call = { carrierId, from, to, vars: varsOf(request) };
    if (isNew) seen.add(carrierId);
    if (isNew && (await forwarding.divert(call, reply, body))) return reply;
    // Telnyx sends a webhook again if it is not acknowledged promptly.
    void (isNew ? admit(call, baseOf(request, settings.publicUrl)) : rescue(event));
    return reply.send();
  });
}
