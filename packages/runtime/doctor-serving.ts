import type { Agent } from "#agent";
import { causeOf } from "#core";
import { redisBell } from "#dialer";
import { publicKeyOf, refusalOf, twilioCarrier } from "#telephony";
import {
  carrierSettingsOf,
  type Environment,
  retentionOf,
  serverSettingsOf,
  storageSettingsOf,
  twilioSettingsOf,
} from "./environment.ts";
import { type Finding, finding, type Outcome } from "./finding.ts";
import { openStore } from "./open-store.ts";
import { webhookSender } from "./webhooks.ts";

/** A number from the range that is kept for fiction. */
const NOBODY = "+14155550100";

async function checkStore(dataDir: string, env: Environment): Promise<Outcome> {
  const { databaseUrl, secretKey } = storageSettingsOf(env);
  await (await openStore(dataDir, env)).close();
  const detail = `Calls and tasks are stored in ${databaseUrl ? "PostgreSQL" : dataDir}`;
  if (!databaseUrl || secretKey) return { status: "ok", detail };
  return { status: "note", detail: `${detail}. Without SEALINE_SECRET_KEY, only one server can use a task's secrets.` };
}

async function checkRetention(env: Environment): Promise<Outcome> {
  const { callDays, audioDays = callDays } = retentionOf(env);
  if (audioDays === undefined)
    return {
      status: "note",
      detail: "Recordings are kept for ever, at 58 MB an hour. SEALINE_KEEP_AUDIO_DAYS limits that.",
    };
  const audio = `Recordings are kept for ${Math.min(audioDays, callDays ?? Infinity)} days`;
  return { status: "ok", detail: `${audio}, and calls and tasks for ${callDays ? `${callDays} days` : "ever"}.` };
}

async function checkRedis(env: Environment): Promise<Outcome> {
  const { redisUrl } = storageSettingsOf(env);
  if (!redisUrl) return { status: "note", detail: "REDIS_URL is not used, because DATABASE_URL is not set." };
  const errors: unknown[] = [];
  await (await redisBell(redisUrl, (error) => errors.push(error))).close();
  if (errors.length > 0) throw new Error(`Cannot reach the Redis that REDIS_URL names: ${causeOf(errors[0])}`);
  return { status: "ok", detail: "It answers." };
}

function checkAddress(carrier: string, publicUrl: string | undefined): Outcome {
  if (!publicUrl)
    return { status: "note", detail: "SEALINE_PUBLIC_URL is not set, so the proxy's headers must name the address." };
  if (!publicUrl.startsWith("https:"))
    throw new Error(`SEALINE_PUBLIC_URL must be https, because ${carrier} streams only to wss.`);
  return { status: "ok", detail: `The number's webhook must be POST ${publicUrl}/${carrier.toLowerCase()}/voice` };
}

async function checkTwilio(env: Environment): Promise<Outcome> {
  const { authToken, publicUrl } = twilioSettingsOf(env);
  if (!authToken) return { status: "note", detail: "TWILIO_AUTH_TOKEN is not set, so its calls are refused." };
  return checkAddress("Twilio", publicUrl);
}

/** Reads the account's list of calls, which proves the credentials and rings nobody. */
async function checkPlacing(agents: readonly Agent[], env: Environment): Promise<Outcome> {
  const settings = twilioSettingsOf(env);
  const { callsPerSecond, maxCalls } = serverSettingsOf(env);
  if (!settings.accountSid) {
    const detail = "TWILIO_ACCOUNT_SID is not set, so only simulated calls can be placed.";
    return { status: "note", detail };
  }
  await twilioCarrier(settings)
    .find({ from: NOBODY, to: NOBODY, since: new Date() })
    .catch((error: unknown) => Promise.reject(refusalOf(error) ?? error));
  const most = maxCalls ? `${maxCalls} at a time` : "as many at a time as the machine has room for";
  const detail = `Twilio knows the account. Calls start at up to ${callsPerSecond} a second, with ${most}.`;
  const numberless = agents.filter(({ numbers }) => numbers.length === 0).map(({ name }) => name);
  if (numberless.length === 0) return { status: "ok", detail };
  return {
    status: "note",
    detail: `${detail} With no "numbers", each call of ${numberless.join(" or ")} needs --from.`,
  };
}

async function checkTelnyx(env: Environment): Promise<Outcome> {
  const { telnyx } = carrierSettingsOf(env);
  if (telnyx) publicKeyOf(telnyx.publicKey);
  const { status, detail } = checkAddress("Telnyx", telnyx?.publicUrl);
  return { status, detail: `TELNYX_API_KEY was not tried. ${detail}` };
}

async function checkWebhooks(env: Environment): Promise<Outcome> {
  webhookSender(env);
  return { status: "ok", detail: "The address and the secret are well formed. Nothing was sent." };
}

/** Checks what a server needs besides its agents. An optional part is checked only if one of its variables is set. */
export function* checkServing(agents: readonly Agent[], dataDir: string, env: Environment): Iterable<Promise<Finding>> {
  const isSet = (...names: string[]) => names.some((name) => env[name]?.trim());
  yield finding("Database", () => checkStore(dataDir, env));
  if (agents.some(({ recording }) => recording) || isSet("SEALINE_KEEP_AUDIO_DAYS", "SEALINE_KEEP_CALLS_DAYS"))
    yield finding("Retention", () => checkRetention(env));
  if (isSet("REDIS_URL")) yield finding("Redis", () => checkRedis(env));
  yield finding("Twilio", () => checkTwilio(env));
  yield finding("Placing calls", () => checkPlacing(agents, env));
  if (isSet("TELNYX_PUBLIC_KEY", "TELNYX_API_KEY")) yield finding("Telnyx", () => checkTelnyx(env));
  if (isSet("SEALINE_WEBHOOK_URL")) yield finding("Webhooks", () => checkWebhooks(env));
}
