import type { FastifyBaseLogger } from "fastify";
import type { Agent } from "#agent";
import {
  type Answer,
  type Call,
  type CallEvent,
  type CallInfo,
  type CarrierCall,
  type Clock,
  causeOf,
  type IncomingCall,
  type LogSink,
  sleep,
} from "#core";
import type { Dialer, Engagement } from "#dialer";
import type { Store } from "#store";
import { TAKE_MESSAGE } from "./built-in-tools.ts";
import type { Host } from "./host.ts";
import { routerOf } from "./routing.ts";

/** Longer than a stream's token lasts. */
const STREAM_WAIT_MS = 35_000;
/** A caller does not wait longer than this for the database to say whether they are ringing back. */
const RING_BACK_WAIT_MS = 2000;

export interface ReceptionParts {
  agents: readonly Agent[];
  store: Store | undefined;
  clock: Clock;
  /** Without one there are no tasks, no other servers and no limit on calls. */
  dialer?: Dialer;
  /** False rejects the calls that belong to no task. */
  answers?: boolean;
  /** Sees each event of each call as it is logged. */
  onEvent?(event: CallEvent, callId: string): void;
  onCall?(call: Call): void;
}

/** Gives each call that comes in to its agent, or says where else it should go. */
export class Reception {
  /** By agent's name. Empty while the models load. */
  readonly hosts = new Map<string, Host>();
  readonly calls = new Set<Call>();
  /** While it is false, only the calls that were placed are taken. */
  isOpen = false;

  readonly #route: (to: string) => Agent | undefined;
  /** The calls that have no stream yet, by what gives up waiting for each, with their ids at the carrier. */
  readonly #awaited = new Map<() => void, string>();
  #admitting = 0;

  constructor(
    private readonly parts: ReceptionParts,
    private readonly log: FastifyBaseLogger,
  ) {
    this.#route = routerOf(parts.answers === false ? [] : parts.agents);
  }

  /** The calls that it has taken, whether or not their audio flows yet. */
  get busy(): number {
    return this.#admitting + this.#awaited.size + this.calls.size;
  }

  /** Another server, if that one should take the call. */
  async divert(dialer: Dialer, { attemptId, to }: IncomingCall): Promise<string | undefined> {
    const placer = attemptId && (await dialer.placerOf(attemptId));
    if (placer === dialer.serverId || (!placer && dialer.room > 0)) return undefined;
    const peers = await dialer.peers();
    if (placer) return peers.find(({ id }) => id === placer)?.id;
    const agent = this.#route(to);
    return peers.find(({ room, answers }) => room > 0 && agent && answers.includes(agent.name))?.id;
  }

  async answer(incoming: IncomingCall): Promise<Answer | undefined> {
    const { dialer } = this.parts;
    // A call that was placed has had its place kept, and someone has already picked up.
    if (!incoming.attemptId && (!this.isOpen || dialer?.room === 0)) {
      if (this.isOpen) this.log.warn("A call went to its fallback, because SEALINE_MAX_CALLS calls are live.");
      const agent = this.#route(incoming.to);
      return agent && { fallback: agent.fallback };
    }
    this.#admitting++;
    try {
      if (incoming.attemptId) return await this.#admitFor(await dialer?.engage(incoming), incoming);
      return (await this.#admitRingBack(incoming)) ?? (await this.#admitCaller(incoming));
    } finally {
      this.#admitting--;
    }
  }

  /** Frees the place of a callee who hung up before the stream opened. */
  report({ carrierId, status }: CarrierCall): void {
    for (const [giveUp, awaited] of this.#awaited) if (awaited === carrierId && status === "completed") giveUp();
  }

  /** Ends every call, and resolves once their logs are stored. */
  async endAll(): Promise<void> {
    for (const giveUp of this.#awaited.keys()) giveUp();
    for (const call of this.calls) call.closed("The server stopped.");
    await Promise.all([...this.calls].map((call) => call.ended));
  }

  async #admitCaller(incoming: IncomingCall): Promise<Answer | undefined> {
    const host = this.hosts.get(this.#route(incoming.to)?.name ?? "");
    if (host) return this.#await(host, await this.#admit(host, incoming));
    this.log.warn({ to: incoming.to }, 'Rejected a call, because no agent lists its number under "numbers".');
    return undefined;
  }

  async #admitRingBack(incoming: IncomingCall): Promise<Answer | undefined> {
    const { dialer, clock } = this.parts;
    if (!dialer) return undefined;
    const found = new AbortController();
    try {
      const engagement = await Promise.race([dialer.engage(incoming), sleep(clock, RING_BACK_WAIT_MS, found.signal)]);
      return await this.#admitFor(engagement ?? undefined, { ...incoming, from: incoming.to, to: incoming.from });
    } catch (error) {
      this.log.error(`Cannot tell whether a caller is ringing back: ${causeOf(error)}`);
      return undefined;
    } finally {
      found.abort();
    }
  }

  async #admitFor(engagement: Engagement | undefined, incoming: IncomingCall): Promise<Answer | undefined> {
    const host = engagement && this.hosts.get(engagement.agent);
    if (!host) return undefined;
    const info = await this.#admit(host, incoming, engagement);
    return (await engagement.begin(info.callId)) ? this.#await(host, info, engagement) : undefined;
  }

  #admit(host: Host, incoming: IncomingCall, engagement?: Engagement): Promise<CallInfo> {
    const warn = (error: unknown) => this.log.warn({ agent: host.agent.name }, `onCallStart failed: ${causeOf(error)}`);
    return host.admit(incoming, warn, engagement?.assignment);
  }

  /** Keeps a place for the call until its stream opens. */
  #await(host: Host, info: CallInfo, engagement?: Engagement): Answer {
    const stopWaiting = () => {
      cancel();
      this.#awaited.delete(giveUp);
    };
    const giveUp = () => {
      stopWaiting();
      engagement?.end();
    };
    const cancel = this.parts.clock.after(STREAM_WAIT_MS, giveUp);
    this.#awaited.set(giveUp, info.carrierId);
    return {
      fallback: host.agent.fallback,
      connect: (line) => {
        const call = host.answer(info, line, this.#sinkOf(info.callId, engagement), engagement?.assignment);
        stopWaiting();
        this.calls.add(call);
        void call.ended.then(() => this.calls.delete(call));
        this.parts.onCall?.(call);
        return call;
      },
    };
  }

  #sinkOf(callId: string, engagement: Engagement | undefined): LogSink {
    const { store, dialer, onEvent } = this.parts;
    const keeper = { serverId: dialer?.serverId, taskId: engagement?.taskId };
    const log = this.log.child({ callId, taskId: keeper.taskId });
    const writer = store?.writer(callId, (error) => log.error(`Cannot store the call: ${causeOf(error)}`), keeper);
    void writer?.stored.then(engagement?.end);
    return {
      append: (event) => {
        writer?.append(event);
        if (event.type === "call_start") log.info({ agent: event.agent }, "Call started");
        if (event.type === "call_end") log.info({ outcome: event.outcome, durationMs: event.atMs }, "Call ended");
        if (event.type === "fault") log.error(`The ${event.part} failed: ${event.cause}`);
        if (event.type === "restart" && event.cause) log.warn(`The fallback model took over: ${event.cause}`);
        if (event.type === "tool_start" && event.name === TAKE_MESSAGE)
          log.info('Took a message. "sealine messages" shows it');
        if (event.type === "round_end" && event.error) log.error(`A reply failed: ${event.error}`);
        // The observer runs outside the loop's step, which it must not be able to break.
        if (onEvent) queueMicrotask(() => onEvent(event, callId));
      },
      flush: async () => writer?.flush(),
    };
  }
}
