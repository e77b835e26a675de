import { type ParsedUrlQueryInput, stringify } from "node:querystring";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { causeOf, type IncomingCall } from "#core";
import { Forwarding } from "../forwarding.ts";
import type { CarrierParts } from "../parts.ts";
import { Recent } from "../recent.ts";
import { asSocketUrl, baseOf, refuse, varsOf } from "../requests.ts";
import { streamRoute } from "../stream-route.ts";
import { CallsApi, carrierCallOf, STATUSES, type TwilioSettings } from "./api.ts";
import { twilioCodec } from "./codec.ts";
import { TwilioLine } from "./line.ts";
import { signatureProblem } from "./signature.ts";
import { transferRoutes } from "./transfers.ts";
import { BUSY, callTwiml, HANG_UP, REJECT } from "./twiml.ts";

/** Someone is on the line, waiting for these requests. */
const IN_CALL_REQUESTS = { timeout: 5000, autoRetry: true };

/** Twilio sends a few dozen. To check a signature, they must all be sorted several times. */
const MAX_FIELDS = 300;

const callForm = z.object({
  CallSid: z.string().min(1),
  AccountSid: z.string().default(""),
  From: z.string().default(""),
  To: z.string().default(""),
});
const statusForm = z.object({
  CallSid: z.string().min(1),
  CallStatus: z.string().refine((status) => STATUSES.has(status)),
  CallDuration: z.string().optional(),
});
const attemptQuery = z.object({ attemptId: z.string().min(1) });

/** The routes that answer Twilio. Every one of them checks its signature. */
export async function twilioRoutes(app: FastifyInstance, parts: CarrierParts & { settings: TwilioSettings }) {
  const { settings, switchboard, clock, onReport } = parts;
  const forwarding = new Forwarding(parts);
  /** What each live call's first webhook was told. */
  const answers = new Map<string, Promise<string>>();
  const lines = new Map<string, TwilioLine>();
  const placedCalls = new Recent();

  app.addHook("preHandler", async (request, reply) => {
    if (!settings.authToken) return refuse(reply, 403, "TWILIO_AUTH_TOKEN is not set, so no request can be checked.");
    const base = baseOf(request, settings.publicUrl);
    const url = (request.ws ? asSocketUrl(base) : base) + request.url;
    if (!URL.canParse(url)) return refuse(reply, 400, "The request's host is not valid.");
    const params = (request.body ?? {}) as Record<string, unknown>;
    if (Object.values(params).flat().length > MAX_FIELDS)
      return refuse(reply, 413, `The form has over ${MAX_FIELDS} fields.`);
    const problem = signatureProblem(settings.authToken, { url, headers: request.headers, params });
    return problem === undefined ? undefined : refuse(reply, 403, problem);
  });
  app.addHook("onClose", async () => {
    for (const line of lines.values()) line.close("The server stopped.");
  });

  const invite = streamRoute(app, { path: "/twilio/stream", codec: twilioCodec, clock, forwarding });
  const beginTransfer = transferRoutes(app, forwarding);

  async function admit(call: IncomingCall, accountSid: string | undefined, base: string): Promise<string> {
    const { carrierId } = call;
    const placed = call.attemptId !== undefined;
    const onError = (message: string) => app.log.error({ carrierId }, message);
    if (placed) placedCalls.add(carrierId);
    const answer = await switchboard(call);
    if (!answer) return placed ? HANG_UP : REJECT;
    if (!answer.connect) return placed ? HANG_UP : answer.fallback ? callTwiml(answer) : BUSY;

    const line = new TwilioLine({
      carrierId,
      base,
      lastResort: { placed, fallback: answer.fallback },
      callerId: placed ? call.from : undefined,
      clock,
      api: new CallsApi({ ...settings, accountSid }, clock, IN_CALL_REQUESTS),
      invite,
      beginTransfer,
      connect: answer.connect,
      onError,
      onOver() {
        lines.delete(carrierId);
        answers.delete(carrierId);
      },
    });
    lines.set(carrierId, line);
    return line.nextStream();
  }

  async function answer(request: FastifyRequest, reply: FastifyReply, more: Pick<IncomingCall, "vars" | "attemptId">) {
    const { data } = callForm.safeParse(request.body);
    if (!data) return refuse(reply, 400, "The form has no CallSid.");
    const { CallSid: carrierId, From: from, To: to } = data;
    const call = { carrierId, from, to, ...more };
    const isKnown = () => answers.has(carrierId) || placedCalls.has(carrierId);
    const form = stringify(request.body as ParsedUrlQueryInput);
    if (!isKnown() && (await forwarding.divert(call, reply, form))) return reply;

    // Twilio retries a webhook whose answer it missed. And a signature has no time in it, so anyone could send it again.
    if (!isKnown()) {
      const accountSid = data.AccountSid || settings.accountSid;
      answers.set(carrierId, admit(call, accountSid, baseOf(request, settings.publicUrl)));
    }
    const twiml = await answers.get(carrierId);
    const line = lines.get(carrierId);
    if (!line) answers.delete(carrierId);
    if (line?.isConnected) return refuse(reply, 409, "This call is already connected.");
    return reply.type("text/xml").send(twiml ?? HANG_UP);
  }

  app.post("/twilio/voice", (request, reply) => answer(request, reply, { vars: varsOf(request) }));

  app.post("/twilio/answer", async (request, reply) => {
    const { data } = attemptQuery.safeParse(request.query);
    return data ? answer(request, reply, { vars: {}, ...data }) : refuse(reply, 400, "The URL has no attemptId.");
  });

  app.post("/twilio/status", async (request, reply) => {
    const { data: query } = attemptQuery.safeParse(request.query);
    const { data: form } = statusForm.safeParse(request.body);
    if (!query || !form) return refuse(reply, 400, "A status needs an attemptId, a CallSid and a known CallStatus.");
    try {
      const call = carrierCallOf({ sid: form.CallSid, status: form.CallStatus, duration: form.CallDuration });
      if (call.status === "completed") lines.get(call.carrierId)?.close();
      await onReport?.(query.attemptId, call);
      return reply.code(204).send();
    } catch (error) {
      app.log.error(query, `Cannot take a call's status: ${causeOf(error)}`);
      return reply.code(500).send();
    }
  });
}
