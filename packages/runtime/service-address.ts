import { type Environment, endpointOf } from "./environment.ts";

const SERVICES = {
  cartesia: { url: "wss://api.cartesia.ai", keyEnv: "CARTESIA_API_KEY" },
  deepgram: { url: "wss://api.deepgram.com", keyEnv: "DEEPGRAM_API_KEY" },
  elevenlabs: { url: "wss://api.elevenlabs.io", keyEnv: "ELEVENLABS_API_KEY" },
};

/** Where a hosted voice or recogniser is, and its key. */
export function addressOf(
  settings: { provider: keyof typeof SERVICES | "openai"; model: string; url?: string; keyEnv?: string },
  env: Environment,
  locate: (...path: string[]) => string,
): { url: string; key?: string } {
  const { provider, url } = settings;
  if (provider === "openai") {
    // The server and its key are found as they are for a language model.
    const endpoint = endpointOf({ name: settings.model, url, keyEnv: settings.keyEnv }, env, locate);
    if (!endpoint) throw new Error(`${locate()}: "model" is missing.`);
    return { url: endpoint.url, key: endpoint.key };
  }

  const service = SERVICES[provider];
  // A service's usual key goes only to its usual host.
  const keyEnv = settings.keyEnv ?? (url ? undefined : service.keyEnv);
  if (!keyEnv) throw new Error(`${locate("url")}: with a "url", name the key for it in "keyEnv".`);
  const key = env[keyEnv]?.trim();
  if (!key) throw new Error(`${locate()}: ${keyEnv} is not set. Set it, or add it to .env.`);
  return { url: url ?? service.url, key };
}
