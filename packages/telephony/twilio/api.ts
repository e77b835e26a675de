import twilio from "twilio";
import { type Carrier, type CarrierCall, CarrierRefusal, type CarrierStatus, type Clock, realClock } from "#core";

export interface TwilioSettings {
  authToken?: string;
  accountSid?: string;
  /** Replaces https://api.twilio.com. */
  apiUrl?: string;
  /** The address that Twilio reaches us at. Without it, the request's own headers are used. */
  publicUrl?: string;
}

/** Without this, Twilio sends a webhook again only when it could not connect, so one 5xx would lose it. */
export const RETRIES = "#rc=5&rp=all";

const PLACING_LIMIT_MS = 15_000;
const MAX_RING_SECONDS = 600;
export const MAX_CALL_SECONDS = 4 * 3600;
const FIND_LIMIT = 100;
const NOT_IN_PROGRESS = 21220;
/** An invalid, barred, blocked or unverified destination. Any other refusal would meet the next call too. */
const NUMBER_CODES = [13223, 13224, 13225, 13226, 13227, 21211, 21214, 21215, 21216, 21217, 21219];
/** No connection was made, so Twilio never saw the request. */
const UNSENT_CODES = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

export const STATUSES = new Map<string, CarrierStatus>([
  ["queued", "queued"],
  ["initiated", "queued"],
  ["ringing", "ringing"],
  ["in-progress", "in_progress"],
  ["completed", "completed"],
  ["busy", "busy"],
  ["no-answer", "no_answer"],
  ["failed", "failed"],
  ["canceled", "canceled"],
]);

export function carrierCallOf(call: { sid: string; status: string; duration?: string | null }): CarrierCall {
  const status = STATUSES.get(call.status);
  if (!status) throw new Error(`Twilio gave a call the unknown status "${call.status}".`);
  const seconds = Number.parseInt(call.duration ?? "", 10);
  return { carrierId: call.sid, status, ...(seconds >= 0 && { durationMs: seconds * 1000 }) };
}

/** The error as a refusal, if it shows that Twilio did nothing. */
export function refusalOf(error: unknown): CarrierRefusal | undefined {
  const { status, code, message = "" } = error as { status?: number; code?: number | string; message?: string };
  if (UNSENT_CODES.includes(String(code))) return new CarrierRefusal(`Cannot reach Twilio: ${message}`, "rate");
  if (status === undefined || status < 400 || status >= 500 || status === 408) return undefined;
  const about = status === 429 ? "rate" : NUMBER_CODES.includes(Number(code)) ? "number" : "account";
  const hint = status === 401 ? " Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN." : "";
  return new CarrierRefusal(`Twilio refused (error ${code ?? status}): ${message.replace(/\.?$/, ".")}${hint}`, about);
}

/** One account's Calls API. `autoRetry` repeats a request only after a 429, which Twilio has not acted on. */
export class CallsApi {
  constructor(
    private readonly settings: TwilioSettings,
    private readonly clock: Clock,
    private readonly options: { timeout: number; autoRetry: boolean },
  ) {}

  request<Result>(make: (calls: twilio.Twilio["calls"]) => Promise<Result>): Promise<Result> {
    const { accountSid, authToken, apiUrl } = this.settings;
    // A kept connection can die unseen, and would leave the outcome of the next request unknown.
    const client = twilio(accountSid, authToken, { ...this.options, keepAlive: false });
    if (apiUrl) client.api.baseUrl = apiUrl;
    return this.clock.job(make(client.calls));
  }

  async fetch(callSid: string): Promise<CarrierCall> {
    return carrierCallOf(await this.request((calls) => calls(callSid).fetch()));
  }

  /** False if the call had already ended. */
  async update(
    callSid: string,
    change: { twiml: string } | { status: "completed" } | { timeLimit: number },
  ): Promise<boolean> {
    try {
      await this.request((calls) => calls(callSid).update(change));
      return true;
    } catch (error) {
      if ((error as { code?: unknown }).code === NOT_IN_PROGRESS) return false;
      throw error;
    }
  }
}

export const secondsOf = (ms: number, most = MAX_RING_SECONDS) => Math.min(most, Math.max(1, Math.ceil(ms / 1000)));

/** Places calls with Twilio. Their webhooks go to the routes of `carriers`. */
export function twilioCarrier(settings: TwilioSettings, clock: Clock = realClock()): Carrier {
  const { accountSid, authToken, publicUrl } = settings;
  const needed = { TWILIO_ACCOUNT_SID: accountSid, TWILIO_AUTH_TOKEN: authToken, SEALINE_PUBLIC_URL: publicUrl };
  const missing = Object.entries(needed).flatMap(([name, value]) => (value ? [] : name));
  if (missing.length > 0) throw new Error(`To place calls, set ${missing.join(" and ")}.`);
  if (!accountSid?.startsWith("AC")) throw new Error('TWILIO_ACCOUNT_SID must start with "AC".');
  const api = new CallsApi(settings, clock, { timeout: PLACING_LIMIT_MS, autoRetry: false });

  return {
    async place({ attemptId, from, to, ringMs, limitMs }) {
      const urlOf = (route: string) => `${publicUrl}/twilio/${route}?${new URLSearchParams({ attemptId })}${RETRIES}`;
      const options = {
        from,
        to,
        url: urlOf("answer"),
        statusCallback: urlOf("status"),
        statusCallbackEvent: ["initiated", "ringing", "answered", "completed"],
        timeout: secondsOf(ringMs),
        timeLimit: secondsOf(limitMs, MAX_CALL_SECONDS),
      };
      const call = await api
        .request((calls) => calls.create(options))
        .catch((error: unknown) => {
          throw refusalOf(error) ?? error;
        });
      return carrierCallOf(call);
    },

    // Twilio's own filter is on the start time, which a queued call does not have yet. Its dates are whole seconds.
    async find({ from, to, since }) {
      const sinceMs = Math.floor(since.getTime() / 1000) * 1000;
      return (await api.request((calls) => calls.list({ from, to, limit: FIND_LIMIT })))
        .filter(({ dateCreated, direction }) => direction === "outbound-api" && dateCreated.getTime() >= sinceMs)
        .sort((a, b) => b.dateCreated.getTime() - a.dateCreated.getTime())
        .map(carrierCallOf);
    },

    fetch: (carrierId) => api.fetch(carrierId),

    // "completed" also ends a call that is queued or ringing, whereas "canceled" would miss one just answered.
    async end(carrierId) {
      await api.update(carrierId, { status: "completed" });
    },
  };
}
