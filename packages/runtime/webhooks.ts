import { Webhook } from "standardwebhooks";
import { causeOf } from "#core";
import type { Sender } from "#dialer";
import type { Environment } from "./environment.ts";

const TIMEOUT_MS = 15_000;
/** The Standard Webhooks specification asks for at least 24 bytes. */
const SECRET = /^whsec_(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Posts results to SEALINE_WEBHOOK_URL, if it is set, signed as Standard Webhooks. */
export function webhookSender(env: Environment): Sender | undefined {
  const url = env.SEALINE_WEBHOOK_URL?.trim();
  const secret = env.SEALINE_WEBHOOK_SECRET?.trim() ?? "";
  if (!url) return undefined;
  // An error from fetch would quote the address, password and all.
  if (!/^https?:\/\/[^/@]+(?:\/|$)/.test(url) || !URL.canParse(url))
    throw new Error("SEALINE_WEBHOOK_URL must start with https:// or http://, and hold no user name or password.");
  if (!SECRET.test(secret)) {
    throw new Error(
      'SEALINE_WEBHOOK_URL needs SEALINE_WEBHOOK_SECRET to sign with. Make one with: echo "whsec_$(openssl rand -base64 32)"',
    );
  }
  const signer = new Webhook(secret);

  return async (notice, signal) => {
    const body = JSON.stringify(notice);
    const now = new Date();
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "webhook-id": notice.id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        "webhook-signature": signer.sign(notice.id, now, body),
      },
      body,
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    }).catch((error: Error) => {
      throw new Error(`The receiver cannot be reached: ${causeOf(error.cause ?? error)}`);
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The receiver answered with status ${response.status}.`);
  };
}
