import type { EndpointSettings } from "#agent";
import type { ChatEndpoint } from "#providers";
import type { CarrierSettings, TwilioSettings } from "#telephony";
import type { Retention } from "./records/eraser.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

const OPENAI_URL = "https://api.openai.com/v1";
const MIN_KEY_LENGTH = 32;

function fail(message: string): never {
  throw new Error(message);
}

/** An empty variable, as left by a template `.env`, counts as unset. */
function read(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

function readUrl(env: Environment, name: string): string | undefined {
  const url = read(env, name);
  if (url === undefined || (/^https?:\/\/[^?#]+$/.test(url) && URL.canParse(url))) return url?.replace(/\/+$/, "");
  throw new Error(`${name} is "${url}". It must start with https:// or http://, and have no query.`);
}

/** The value may hold a password, so an error does not repeat it. */
function readSecretUrl(env: Environment, name: string, schemes: readonly string[]): string | undefined {
  const url = read(env, name);
  if (url === undefined || schemes.some((scheme) => url.startsWith(`${scheme}://`))) return url;
  return fail(`${name} must start with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}, or be unset.`);
}

function readNumber(env: Environment, name: string, wanted: string, fits: (value: number) => boolean) {
  const text = read(env, name);
  if (text === undefined) return undefined;
  return Number(text) > 0 && fits(Number(text)) ? Number(text) : fail(`${name} is "${text}". It must be ${wanted}.`);
}

export function modelsDirOf(env: Environment): string | undefined {
  return read(env, "SEALINE_MODELS_DIR");
}

export function twilioSettingsOf(env: Environment): TwilioSettings {
  return {
    authToken: read(env, "TWILIO_AUTH_TOKEN"),
    accountSid: read(env, "TWILIO_ACCOUNT_SID"),
    apiUrl: readUrl(env, "TWILIO_API_URL"),
    // People paste the whole webhook here.
    publicUrl: readUrl(env, "SEALINE_PUBLIC_URL")?.replace(/\/(twilio|telnyx)\/voice$/, ""),
  };
}

export function carrierSettingsOf(env: Environment): CarrierSettings {
  const twilio = twilioSettingsOf(env);
  const telnyxName = ["TELNYX_PUBLIC_KEY", "TELNYX_API_KEY"].find((name) => read(env, name));
  const port = readNumber(env, "AUDIOSOCKET_PORT", "a port", (value) => Number.isInteger(value) && value < 65_536);
  const along = (other: string, name: string) => read(env, name) ?? fail(`${other} is set, so ${name} must be too.`);
  return {
    twilio,
    ...(telnyxName && {
      telnyx: {
        publicKey: along(telnyxName, "TELNYX_PUBLIC_KEY"),
        apiKey: along(telnyxName, "TELNYX_API_KEY"),
        apiUrl: readUrl(env, "TELNYX_API_URL"),
        publicUrl: twilio.publicUrl,
      },
    }),
    ...(port && {
      audioSocket: {
        port,
        host: read(env, "AUDIOSOCKET_HOST"),
        secret: along("AUDIOSOCKET_PORT", "AUDIOSOCKET_SECRET"),
      },
    }),
  };
}

export function storageSettingsOf(env: Environment) {
  const databaseUrl = readSecretUrl(env, "DATABASE_URL", ["postgres", "postgresql"]);
  const secretKey = read(env, "SEALINE_SECRET_KEY");
  if (secretKey && secretKey.length < MIN_KEY_LENGTH)
    fail(`SEALINE_SECRET_KEY needs ${MIN_KEY_LENGTH} characters or more. "openssl rand -hex 32" makes one.`);
  // Without a shared database there is nothing to tell other servers, and the variable is some other program's.
  const redisUrl = databaseUrl && readSecretUrl(env, "REDIS_URL", ["redis", "rediss"]);
  return { databaseUrl, redisUrl, secretKey };
}

export function retentionOf(env: Environment): Retention {
  const days = (name: string) =>
    readNumber(env, name, "a number of days from 1, or unset", (value) => value >= 1 && Number.isFinite(value));
  return { audioDays: days("SEALINE_KEEP_AUDIO_DAYS"), callDays: days("SEALINE_KEEP_CALLS_DAYS") };
}

export function serverSettingsOf(env: Environment) {
  return {
    maxCalls: readNumber(env, "SEALINE_MAX_CALLS", "a whole number from 1", Number.isInteger),
    // Twilio's rate for a new account.
    callsPerSecond: readNumber(env, "SEALINE_CALLS_PER_SECOND", "a number above 0", Number.isFinite) ?? 1,
    serverUrl: readUrl(env, "SEALINE_SERVER_URL"),
  };
}

/** An OpenAI-compatible endpoint, if one is named. An agent's own settings come before the environment's. */
export function endpointOf(
  model: Pick<EndpointSettings, "name" | "url" | "keyEnv" | "headers" | "extraBody">,
  env: Environment,
  locate: (...path: string[]) => string,
): ChatEndpoint | undefined {
  const name = model.name ?? read(env, "SEALINE_MODEL");
  if (!name && model.url) throw new Error(`${locate()}: the model needs a "name", or SEALINE_MODEL.`);
  if (!name) return undefined;

  const sharedUrl = readUrl(env, "OPENAI_BASE_URL") ?? OPENAI_URL;
  const url = model.url ?? sharedUrl;
  // OPENAI_API_KEY goes only to the host that it was set for.
  const isShared = new URL(url).origin === new URL(sharedUrl).origin;
  const key = model.keyEnv ? read(env, model.keyEnv) : isShared ? read(env, "OPENAI_API_KEY") : undefined;
  if (!key && model.keyEnv)
    throw new Error(`${locate("keyEnv")}: ${model.keyEnv} is not set. Set it, or add it to .env.`);
  if (!key && url === OPENAI_URL) {
    throw new Error(`The model "${name}" needs OPENAI_API_KEY, or OPENAI_BASE_URL if it is on another server.`);
  }
  return { url, name, key, headers: model.headers, extraBody: model.extraBody };
}
