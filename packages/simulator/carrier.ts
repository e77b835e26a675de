import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { WebSocket } from "ws";
import { type Clock, causeOf } from "#core";
import type { TwilioSettings } from "#telephony";
import { respond } from "./carrier/api.ts";
import { Call } from "./carrier/call.ts";
import type { Callee, Faults, Network, Ring } from "./carrier/network.ts";
import { Placing } from "./carrier/placing.ts";
import { Script } from "./carrier/script.ts";
import { afterwardsOf, readTwiml } from "./carrier/twiml.ts";
import { newSid, PUBLIC_URL, Webhooks } from "./carrier/webhooks.ts";
import type { FarEnd } from "./far-end.ts";
import { seeded } from "./random.ts";

export type { Callee, Ring };

export interface CarrierOptions {
  /** Asked about each number or SIP address that is dialled. By default every such call fails. */
  whoIsAt?(to: string): Callee;
  callsPerSecond?: number;
  seed?: number;
  faults?: Partial<Faults>;
}

export interface DialOptions {
  from?: string;
  to?: string;
  /** Goes in the webhook's query string. */
  vars?: Record<string, string>;
  latencyMs?: number;
}

/** A stand-in for Twilio, on loopback: its webhooks, media streams, TwiML and Calls API. */
export class SimulatedCarrier {
  readonly #network: Network;
  readonly #placing: Placing;
  readonly #closing = new AbortController();
  readonly #api: Server = createServer((request, response) => {
    respond(this.#network, this.#placing, request).then(
      (reply) =>
        reply
          ? response.writeHead(reply[0], { "content-type": "application/json" }).end(JSON.stringify(reply[1]))
          : response.destroy(),
      (error: unknown) => {
        if (request.complete) this.#network.violations.push(causeOf(error));
        response.destroy();
      },
    );
  });

  private constructor(
    clock: Clock,
    { whoIsAt = () => "failed", callsPerSecond = 1, seed = 1, faults }: CarrierOptions,
  ) {
    const random = seeded(seed);
    setMaxListeners(0, this.#closing.signal);
    this.#network = {
      clock,
      accountSid: newSid("AC"),
      webhooks: new Webhooks(clock, random),
      faults: { lateMs: 0, doubled: 0, lostResponses: 0, throttled: 0, lateStops: 0.5, ...faults },
      random,
      whoIsAt,
      servers: [],
      calls: new Map(),
      rings: [],
      violations: [],
      lostReports: 0,
      closing: this.#closing.signal,
    };
    this.#placing = new Placing(this.#network, callsPerSecond);
  }

  static async start(clock: Clock, options: CarrierOptions = {}): Promise<SimulatedCarrier> {
    const carrier = new SimulatedCarrier(clock, options);
    await once(carrier.#api.listen(0, "127.0.0.1"), "listening");
    return carrier;
  }

  /** What a server needs in order to use this carrier. */
  get settings(): Required<TwilioSettings> {
    const { accountSid, webhooks } = this.#network;
    const apiUrl = `http://127.0.0.1:${(this.#api.address() as AddressInfo).port}`;
    return { accountSid, authToken: webhooks.authToken, apiUrl, publicUrl: PUBLIC_URL };
  }

  /** The servers behind the public address. Each request goes to any one of them that takes the connection. */
  set servers(urls: readonly string[]) {
    this.#network.servers = urls;
  }

  get servers(): readonly string[] {
    return this.#network.servers;
  }

  /** They may be changed at any time. */
  get faults(): Faults {
    return this.#network.faults;
  }

  get rings(): readonly Ring[] {
    return this.#network.rings;
  }

  /** The most calls that have waited at once for the account's rate. */
  get largestQueue(): number {
    return this.#placing.largestQueue;
  }

  /** Status callbacks that no server took, retries included. */
  get lostReports(): number {
    return this.#network.lostReports;
  }

  /** What Twilio would have refused, and what a callee threw. */
  get violations(): readonly string[] {
    return this.#network.violations;
  }

  sign(url: string, params?: Record<string, string>): { "x-twilio-signature": string } {
    return this.#network.webhooks.sign(url, params);
  }

  /** Requests the webhook, as Twilio does when the number rings, and goes no further. */
  async ring(serverUrl: string, options: DialOptions = {}) {
    const { call, streamUrl, afterwards } = await this.#announce(serverUrl, options);
    return { callSid: call.sid, streamUrl, afterwards };
  }

  openStream(serverUrl: string, streamUrl: string): Promise<WebSocket> {
    return this.#network.webhooks.open([serverUrl], streamUrl);
  }

  /** Calls a server, and resolves once the call has its stream. */
  async dial(serverUrl: string, options: DialOptions = {}): Promise<FarEnd> {
    const { call, verbs, streamUrl, afterwards } = await this.#announce(serverUrl, options);
    if (!streamUrl) throw new Error(`The server did not connect the call, and answered with <${afterwards.verb}>.`);
    const farEnd = call.connect();
    await new Promise<void>((onStream, reject) => {
      new Script(call, farEnd, { latencyMs: options.latencyMs, onStream }).start(async () => verbs);
      void farEnd.ended.then(() => reject(new Error(`The call's stream did not open. ${farEnd.violations.join(" ")}`)));
    });
    return farEnd;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const call of this.#network.calls.values()) {
      call.farEnd?.drop();
      call.end();
    }
    this.#api.closeAllConnections();
    await new Promise((resolve) => this.#api.close(resolve));
  }

  async #announce(server: string, { from = "+14155550123", to = "+14155550100", vars = {} }: DialOptions) {
    const call = new Call(this.#network, { from, to, direction: "inbound", server });
    call.status = "ringing";
    const query = new URLSearchParams(vars).toString();
    const url = `${PUBLIC_URL}/twilio/voice${query && `?${query}`}`;
    const verbs = readTwiml(await this.#network.webhooks.post([server], url, call.params));
    const streamUrl = verbs.find((verb) => verb.name === "Connect")?.children[0].url;
    return { call, verbs, streamUrl, afterwards: afterwardsOf(verbs.at(-1)) };
  }
}
