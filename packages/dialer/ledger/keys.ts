import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createPrivateKey,
  createPublicKey,
  diffieHellman,
  type KeyObject,
  randomBytes,
} from "node:crypto";

/** What PKCS #8 puts before the 32 bytes of an X25519 key. */
const KEY_HEADER = Buffer.from("302e020100300506032b656e04220420", "hex");
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A process's key pair. Anyone can seal a secret to its public key, which the database holds. */
export class Keys {
  readonly publicKey: string;
  /** It comes from the environment, and so outlives the process. */
  readonly isLasting: boolean;
  readonly #privateKey: KeyObject;
  #last: { peer: string; key: Buffer } | undefined;

  constructor(secretKey?: string) {
    const seed = secretKey ? createHash("sha256").update(secretKey).digest() : randomBytes(32);
    this.isLasting = Boolean(secretKey);
    this.#privateKey = createPrivateKey({ key: Buffer.concat([KEY_HEADER, seed]), format: "der", type: "pkcs8" });
    this.publicKey = String(createPublicKey(this.#privateKey).export({ format: "jwk" }).x);
  }

  seal(text: string, recipient: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#sharedWith(recipient), nonce);
    const box = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `${this.publicKey}.${recipient}.${box.toString("base64url")}`;
  }

  /** Nothing, if it was sealed to another key or has been altered. */
  open(sealed: string): string | undefined {
    const [sender = "", recipient, text = ""] = sealed.split(".");
    if (recipient !== this.publicKey) return undefined;
    const box = Buffer.from(text, "base64url");
    try {
      const decipher = createDecipheriv("aes-256-gcm", this.#sharedWith(sender), box.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(box.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(box.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  #sharedWith(peer: string): Buffer {
    if (this.#last?.peer !== peer) {
      const publicKey = createPublicKey({ key: { kty: "OKP", crv: "X25519", x: peer }, format: "jwk" });
      const agreed = diffieHellman({ privateKey: this.#privateKey, publicKey });
      this.#last = { peer, key: createHash("sha256").update(agreed).digest() };
    }
    return this.#last.key;
  }
}
