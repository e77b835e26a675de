import { createPublicKey, type KeyObject, verify } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";

const KEY_BYTES = 32;
const REPLAY_WINDOW_MS = 5 * 60_000;

export function publicKeyOf(base64: string): KeyObject {
  const bytes = Buffer.from(base64, "base64");
  if (bytes.length !== KEY_BYTES) {
    throw new Error("TELNYX_PUBLIC_KEY is not a public key. Copy its 44 characters from the Telnyx portal.");
  }
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: bytes.toString("base64url") } });
}

/** Why a webhook cannot be trusted, if it cannot. */
export function signatureProblem(key: KeyObject, headers: IncomingHttpHeaders, body: Buffer): string | undefined {
  const { "telnyx-signature-ed25519": signature, "telnyx-timestamp": timestamp } = headers;
  if (typeof signature !== "string" || typeof timestamp !== "string") {
    return "The request lacks the Telnyx-Signature-Ed25519 or Telnyx-Timestamp header.";
  }
  if (!verify(null, Buffer.concat([Buffer.from(`${timestamp}|`), body]), key, Buffer.from(signature, "base64"))) {
    return "The signature is wrong. Check TELNYX_PUBLIC_KEY.";
  }
  const isFresh = Math.abs(Date.now() - Number(timestamp) * 1000) <= REPLAY_WINDOW_MS;
  return isFresh ? undefined : "The request was signed more than 5 minutes from now. Check this machine's clock.";
}
