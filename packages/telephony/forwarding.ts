import { once } from "node:events";
import type { FastifyReply, FastifyRequest } from "fastify";
import { WebSocket } from "ws";
import { causeOf, type IncomingCall } from "#core";
import { limitWebSocket, MAX_FRAME_BYTES } from "./limits.ts";
import type { CarrierParts, Peers } from "./parts.ts";
import { asSocketUrl } from "./requests.ts";

/** A request that bears it is never passed on again, so none can go round in a loop. */
const FORWARDED = "x-sealine-forwarded";
/** Short enough that we can still answer within the 15 s that Twilio waits. */
const REQUEST_LIMIT_MS = 8000;
const HANDSHAKE_LIMIT_MS = 3000;
const PING_MS = 5000;
const SIGNED_HEADER = /^(content-type$|x-twilio-|telnyx-)/;

function headersOf(request: FastifyRequest): Record<string, string> {
  const kept = Object.entries(request.headers).filter(([name]) => SIGNED_HEADER.test(name));
  return {
    ...Object.fromEntries(kept.map(([name, value]) => [name, String(value)])),
    "x-forwarded-proto": request.protocol,
    "x-forwarded-host": request.host,
    [FORWARDED]: "1",
  };
}

/** Passes a request, with its signature, to the server that it belongs to. */
export class Forwarding {
  /** How this server is named in the URLs of its calls. */
  readonly owner: string;

  constructor(private readonly parts: Pick<CarrierParts, "peers" | "clock">) {
    this.owner = encodeURIComponent(parts.peers?.serverId ?? "self");
  }

  /** Has the owner answer. False if that is this server, or if it cannot be reached. */
  toOwner(serverId: string, reply: FastifyReply, body: string | Buffer): Promise<boolean> {
    return this.#post(() => serverId, reply, body);
  }

  /** Has another server take a new call. False if this one is to take it. */
  divert(call: IncomingCall, reply: FastifyReply, body: string | Buffer): Promise<boolean> {
    return this.#post((peers) => peers.divert(call), reply, body);
  }

  /** The same stream, opened on its owner. */
  openOnOwner(serverId: string, request: FastifyRequest): Promise<WebSocket | undefined> {
    return this.#reach(
      () => serverId,
      request,
      async (url) => {
        const limits = { handshakeTimeout: HANDSHAKE_LIMIT_MS, maxPayload: MAX_FRAME_BYTES };
        const socket = new WebSocket(asSocketUrl(url), { headers: headersOf(request), ...limits });
        await once(socket, "open");
        return socket.on("error", () => socket.terminate());
      },
    );
  }

  relay(carrier: WebSocket, owner: WebSocket, onFault: (cause: string) => void): void {
    limitWebSocket(carrier, this.parts.clock, onFault);
    const pass = (from: WebSocket, to: WebSocket) => {
      from.on("message", (data, binary) => to.send(data, { binary }));
      from.on("close", () => to.close());
    };
    pass(carrier, owner);
    pass(owner, carrier);
    if (owner.readyState !== owner.OPEN) carrier.close();
    this.#watch(owner);
    this.parts.peers?.onRelay(new Promise((resolve) => carrier.on("close", () => resolve())));
  }

  /** A machine that dies closes no socket, and its caller would hear nothing until TCP gave up. */
  #watch(owner: WebSocket): void {
    let hasAnswered = true;
    const check = () => {
      if (!hasAnswered) return owner.terminate();
      hasAnswered = false;
      owner.ping();
      cancel = this.parts.clock.after(PING_MS, check);
    };
    let cancel = this.parts.clock.after(PING_MS, check);
    owner.on("pong", () => {
      hasAnswered = true;
    });
    owner.on("close", () => cancel());
  }

  async #post(choose: Choice, reply: FastifyReply, body: string | Buffer): Promise<boolean> {
    const sent = await this.#reach(choose, reply.request, async (url) => {
      const signal = AbortSignal.timeout(REQUEST_LIMIT_MS);
      const headers = headersOf(reply.request);
      const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "error" });
      const text = await response.text();
      if (response.status >= 500) throw new Error(`it answered ${response.status}`);
      reply
        .code(response.status)
        .type(response.headers.get("content-type") ?? "text/plain")
        .send(text);
      return true;
    });
    return sent ?? false;
  }

  async #reach<Result>(choose: Choice, request: FastifyRequest, use: (url: string) => Promise<Result>) {
    const { peers } = this.parts;
    if (!peers || request.headers[FORWARDED]) return undefined;
    try {
      const serverId = await choose(peers);
      const address = serverId && serverId !== peers.serverId && (await peers.locate(serverId));
      if (!address) return undefined;
      // A request's target may be a whole URL, and only the registry says which host is reached.
      const { pathname, search } = new URL(request.url, address);
      return await use(new URL(address).origin + pathname + search);
    } catch (error) {
      request.log.warn(`Cannot pass a request to another server: ${causeOf(error)}`);
      return undefined;
    }
  }
}

type Choice = (peers: Peers) => Promise<string | undefined> | string;
