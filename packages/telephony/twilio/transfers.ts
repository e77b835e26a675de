import { randomUUID } from "node:crypto";
import { stringify } from "node:querystring";
import type { FastifyInstance } from "fastify";
import type { Transfer } from "#core";
import type { Forwarding } from "../forwarding.ts";
import { RETRIES } from "./api.ts";
import {
  ACCEPT_KEY,
  ACCEPT_WAIT_MS,
  briefingTwiml,
  callTwiml,
  dialTwiml,
  HANG_UP,
  JOIN,
  type LastResort,
} from "./twiml.ts";

/** The most that <Say> takes is 4,096. */
const MAX_BRIEFING_LENGTH = 4000;
const SPOKEN_CHARACTER_MS = 150;
/** Twilio may ring 5 s longer than it is told to, and then has an extension to dial and a prompt to read. */
const RING_SLACK_MS = 30_000;

/** The call that is being transferred. */
export interface Transferred {
  base: string;
  lastResort: LastResort;
  callerId?: string;
  connected(): void;
  callerLeft(): void;
  /** Returns the TwiML that brings the caller back. */
  unanswered(): string;
}

/** Makes a transfer's TwiML, and answers its webhooks until `forget`. It has an outcome within `limitMs`. */
export type BeginTransfer = (
  transfer: Transfer,
  call: Transferred,
) => { twiml: string; limitMs: number; forget(): void };

function check({ to, briefing = "" }: Transfer): void {
  if ("sip" in to) {
    if (!/^sips?:[!-~]{1,250}$/i.test(to.sip))
      throw new Error(`"${to.sip}" is not a SIP address, like sip:ada@example.com.`);
  } else if (!/^\+[1-9]\d{6,14}$/.test(to.number)) {
    throw new Error(`"${to.number}" is not a full number, like +14155550100.`);
  } else if (!/^[0-9*#w]{0,28}$/.test(to.extension ?? "")) {
    throw new Error(`"${to.extension}" is not an extension: it may have up to 28 of 0-9, *, # and w.`);
  }
  if (briefing.length > MAX_BRIEFING_LENGTH) throw new Error(`A briefing may have ${MAX_BRIEFING_LENGTH} characters.`);
}

interface Webhook {
  Params: { owner: string; id: string };
  Querystring: { fallback?: string; placed?: string };
  Body: Record<string, string | undefined> | undefined;
}

/** Serves the webhooks of transfers. Each has a safe answer for when the call's owner is gone. */
export function transferRoutes(app: FastifyInstance, forwarding: Forwarding): BeginTransfer {
  type Open = { call: Transferred; briefingTwiml: string };
  const open = new Map<string, Open>();

  function route(
    step: string,
    answer: (transfer: Open | undefined, form: NonNullable<Webhook["Body"]>, query: Webhook["Querystring"]) => string,
  ): void {
    app.post<Webhook>(`/twilio/transfer/:owner/:id/${step}`, async ({ params, body = {}, query }, reply) => {
      if (await forwarding.toOwner(params.owner, reply, stringify(body))) return reply;
      return reply.type("text/xml").send(answer(open.get(params.id), body, query));
    });
  }

  function join(transfer: Open | undefined): string {
    transfer?.call.connected();
    return JOIN;
  }

  route("answered", join);
  route("briefing", (transfer) => transfer?.briefingTwiml ?? HANG_UP);
  route("key", (transfer, { Digits }) => (Digits === ACCEPT_KEY ? join(transfer) : HANG_UP));
  route("ended", (transfer, { CallStatus, DialCallStatus, DialBridged }, { fallback, placed }) => {
    // A recipient who declines has "completed" too. The owner knows better, since it would have heard of an acceptance.
    const wereJoined = DialBridged ? DialBridged === "true" : !transfer && DialCallStatus === "completed";
    if (wereJoined) transfer?.call.connected();
    else if (CallStatus === "completed") transfer?.call.callerLeft();
    else return transfer?.call.unanswered() ?? callTwiml({ fallback, placed: placed !== undefined });
    return HANG_UP;
  });

  return (transfer, call) => {
    check(transfer);
    const { briefing, ringMs } = transfer;
    const { placed, fallback } = call.lastResort;
    const id = randomUUID();
    const urlOf = (step: string) => `${call.base}/twilio/transfer/${forwarding.owner}/${id}/${step}${RETRIES}`;
    const urls = {
      answered: urlOf(briefing === undefined ? "answered" : "briefing"),
      ended: urlOf(placed ? "ended?placed=1" : fallback ? `ended?${stringify({ fallback })}` : "ended"),
    };
    open.set(id, { call, briefingTwiml: briefingTwiml(briefing ?? "", urlOf("key")) });
    const briefingMs = briefing === undefined ? 0 : briefing.length * SPOKEN_CHARACTER_MS + ACCEPT_WAIT_MS;
    return {
      twiml: dialTwiml(transfer, urls, call.callerId),
      limitMs: ringMs + RING_SLACK_MS + briefingMs,
      forget: () => open.delete(id),
    };
  };
}
