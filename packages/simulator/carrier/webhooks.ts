import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import type { Clock } from "#core";

/** Servers are told that this is their public address, and are reached on their own ports as if through a proxy. */
export const PUBLIC_URL = "https://sealine.invalid";

const TOTAL_LIMIT_MS = 15_000;
const MAX_RETRIES = 5;
const LOOPBACK = /^(127(\.\d+){3}|localhost|\[::1\])$/;

export const newSid = (prefix: string) => prefix + randomBytes(16).toString("hex");

/** The server did not give what was asked for, as opposed to having asked for something wrong. */
export class Unanswered extends Error {
  constructor(
    message: string,
    /** As in the `rp` of a URL's fragment: no connection, no response, or an error status. */
    readonly kind: "ct" | "rt" | "4xx" | "5xx",
  ) {
    super(message);
  }
}

/** Twilio's requests to the servers, and the load balancer in front of them. */
export class Webhooks {
  readonly authToken = randomBytes(16).toString("hex");

  constructor(
    private readonly clock: Clock,
    private readonly random: () => number,
  ) {}

  /** Written from Twilio's description, not with its SDK, so that the server's check meets a second implementation. */
  sign(url: string, params: Record<string, string> = {}): { "x-twilio-signature": string } {
    const signed = Object.keys(params)
      .sort()
      .reduce((joined, name) => joined + name + params[name], url);
    return { "x-twilio-signature": createHmac("sha1", this.authToken).update(signed).digest("base64") };
  }

  /** By default it tries once more, and only if it could not connect. The URL's fragment, which is not signed, can ask for more. */
  post(servers: readonly string[], url: string, params: Record<string, string>): Promise<string> {
    const [target = url, fragment] = url.split("#");
    const overrides = new URLSearchParams(fragment);
    const retried = (overrides.get("rp") ?? "ct").split(",");
    const headers = { ...this.sign(target, params), "i-twilio-idempotency-token": randomUUID() };
    const signal = AbortSignal.timeout(TOTAL_LIMIT_MS);
    const send = async (local: string) => {
      const body = new URLSearchParams(params);
      const response = await fetch(local, { method: "POST", headers, body, signal, redirect: "manual" });
      const text = await response.text();
      if (response.ok) return text;
      throw new Unanswered(`The webhook answered ${response.status}: ${text}`, response.status < 500 ? "4xx" : "5xx");
    };
    const attempt = (retries: number): Promise<string> =>
      this.#balance(servers, target, send).catch((error: unknown) => {
        const mayRetry = error instanceof Unanswered && (retried.includes("all") || retried.includes(error.kind));
        if (mayRetry && retries > 0 && !signal.aborted) return attempt(retries - 1);
        throw error;
      });
    return this.clock.job(attempt(Math.min(MAX_RETRIES, Number(overrides.get("rc") ?? 1))));
  }

  async open(servers: readonly string[], streamUrl: string): Promise<WebSocket> {
    const { protocol, search, origin } = new URL(streamUrl);
    // A server that knows no public address, such as a benchmark's peer, names its own port.
    const isDirect = servers.includes(origin.replace(/^ws/, "http"));
    if (protocol !== "wss:" && !isDirect) throw new Error("A stream's URL must be wss (error 31922).");
    if (search) throw new Error("A stream's URL cannot have a query string.");
    return this.#balance(servers, streamUrl.replace(/^ws/, "http"), async (local) => {
      const options = { headers: this.sign(streamUrl), handshakeTimeout: TOTAL_LIMIT_MS };
      const socket = new WebSocket(local.replace(/^http/, "ws"), options);
      await once(socket, "open");
      return socket;
    });
  }

  /** Only the given servers are ever reached, whatever host the URL names. */
  async #balance<Result>(servers: readonly string[], url: string, send: (local: string) => Promise<Result>) {
    const { host, pathname, search } = new URL(url);
    const known = [PUBLIC_URL, ...servers].map((server) => new URL(server).host);
    if (!known.includes(host)) throw new Error(`${host} is not the public address, ${PUBLIC_URL}.`);
    const remote = servers.find((server) => !LOOPBACK.test(new URL(server).hostname));
    if (remote) throw new Error(`The simulated carrier reaches only this machine, and not ${remote}.`);

    const first = Math.floor(this.random() * servers.length);
    for (const server of [...servers.slice(first), ...servers.slice(0, first)]) {
      try {
        return await send(server + pathname + search);
      } catch (error) {
        if (error instanceof Unanswered) throw error;
        const { code, cause, message } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
        if ((cause?.code ?? code) !== "ECONNREFUSED") throw new Unanswered(message, "rt");
      }
    }
    throw new Unanswered("No server took the connection.", "ct");
  }
}
