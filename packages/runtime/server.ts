import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from "fastify";
import type { Agent } from "#agent";
import { type Clock, realClock } from "#core";
import type { Dialer, Routine } from "#dialer";
import { type CarrierSettings, carriers, type Peers, PUBLIC_PORT_LIMITS } from "#telephony";
import type { Host } from "./host.ts";
import { Reception, type ReceptionParts } from "./reception.ts";
import { withCallIds } from "./records/logging.ts";
import { heedStops } from "./records/upkeep.ts";

const DRAIN_LOOK_MS = 50;

export interface ServerParts extends CarrierSettings, Omit<ReceptionParts, "clock"> {
  hostOf(agent: Agent): Promise<Host>;
  host: string;
  port: number;
  /** Where other servers reach this one. By default, the address that it listens on. */
  serverUrl?: string;
  clock?: Clock;
  logger?: FastifyBaseLogger;
}

/** The public port, from its start to the end of its last call. */
export class Server {
  readonly #app: FastifyInstance;
  readonly #reception: Reception;
  readonly #clock: Clock;
  /** Other servers' streams that pass through this one. */
  #relays = 0;
  #prepared: Promise<Host>[] = [];
  #stops: Routine | undefined;

  private constructor(private readonly parts: ServerParts) {
    // A request's path holds a stream token, so it stays out of the log. Forwarded headers only name a URL to be signed.
    this.#app = Fastify({
      loggerInstance: parts.logger && withCallIds(parts.logger, (carrierId) => this.#reception.callIdOf(carrierId)),
      logController: new LogController({ disableRequestLogging: true }),
      trustProxy: true,
      forceCloseConnections: true,
      ...PUBLIC_PORT_LIMITS,
    });
    this.#clock = parts.clock ?? realClock();
    this.#reception = new Reception({ ...parts, clock: this.#clock }, this.#app.log);
    this.#app.get("/healthz", (_, reply) =>
      this.#reception.isOpen ? reply.send("ok") : reply.code(503).send("not ready"),
    );
  }

  /** Listens at once, so that calls go elsewhere while the models load, and resolves when they are warm. */
  static async start(parts: ServerParts): Promise<Server> {
    const server = new Server(parts);
    const reception = server.#reception;
    try {
      await server.#listen();
      server.#prepared = parts.agents.map(parts.hostOf);
      for (const host of await Promise.all(server.#prepared)) reception.hosts.set(host.agent.name, host);
      await parts.dialer?.start({
        url: parts.serverUrl ?? server.#urlWith(hostname()),
        answers: parts.answers === false ? [] : [...reception.hosts.keys()],
        busy: () => reception.busy,
      });
      if (parts.store && parts.dialer) server.#stops = heedStops(parts.store, reception.calls, server.#app.log);
      reception.isOpen = true;
      return server;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  get url(): string {
    return this.#urlWith("127.0.0.1");
  }

  get liveCalls(): number {
    return this.#reception.calls.size;
  }

  readonly answer: Reception["answerAs"] = (...call) => this.#reception.answerAs(...call);

  /** New calls go elsewhere from now on, and none is placed. Those under way get `drainMs` to finish and be stored. */
  async close(drainMs = 0): Promise<void> {
    const { dialer, store } = this.parts;
    const deadlineMs = performance.now() + drainMs;
    this.#reception.isOpen = false;
    await dialer?.drain();
    const hasWork = () => this.#reception.busy + this.#relays + (dialer?.ringing ?? 0) > 0 || store?.isBehind;
    while (hasWork() && performance.now() < deadlineMs) await delay(DRAIN_LOOK_MS);
    await Promise.all([this.#reception.endAll(), this.#app.close()]);
    await this.#reception.endAll();
    await Promise.all([dialer?.close(), this.#stops?.stop()]);
    await Promise.allSettled(this.#prepared.map(async (host) => (await host).close()));
  }

  #urlWith(nameForAnyAddress: string): string {
    const { address, port } = this.#app.server.address() as AddressInfo;
    const host = ["0.0.0.0", "::"].includes(address) ? nameForAnyAddress : address;
    return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
  }

  #peersOf(dialer: Dialer): Peers {
    return {
      serverId: dialer.serverId,
      locate: async (serverId) => (await dialer.peers()).find(({ id }) => id === serverId)?.url,
      divert: (call) => this.#reception.divert(dialer, call),
      onRelay: (ended) => {
        this.#relays++;
        void ended.then(() => this.#relays--);
      },
    };
  }

  async #listen(): Promise<void> {
    const { twilio, telnyx, audioSocket, dialer, host, port } = this.parts;
    await this.#app.register(carriers, {
      twilio,
      telnyx,
      audioSocket,
      clock: this.#clock,
      switchboard: (call) => this.#reception.answer(call),
      onReport: async (attemptId, call) => {
        this.#reception.report(call);
        await dialer?.status(attemptId, call);
      },
      peers: dialer && this.#peersOf(dialer),
    });
    await this.#app.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
      throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Choose another with --port.`) : error;
    });
  }
}
