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
  type Line,
  sleep,
} from "#core";
import type { Dialer, Engagement } from "#dialer";
import type { Store } from "#store";
import type { Host } from "./host.ts";
import { type Keeping, type KeptCall, keepCall } from "./records/keeping.ts";
import { logEvent } from "./records/logging.ts";
import { routerOf } from "./routing.ts";

/** Longer than a stream's token lasts. */
const STREAM_WAIT_MS = 35_000;
/** A caller does not wait longer than this for the database to say whether they are ringing back, or who has room. */
const DATABASE_WAIT_MS = 2000;

export interface ReceptionParts {
  agents: readonly Agent[];
  store: Store | undefined;
  clock: Clock;
  /** Without one there are no tasks, no other servers and no limit on calls. */
  dialer?: Dialer;
  /** False rejects the calls that belong to no task. */
  answers?: boolean;
  /** Its callers are nobody, so each call that is stored is recorded. */
  simulated?: boolean;
  /** Sees each event of each call as it is logged. */
  onEvent?(event: CallEvent, callId: string): void;
  onCall?(call: Call): void;
}

/** An answer that can be connected has its call's id. */
type Admission = Answer & { callId?: string };

/** On what terms one call is taken. */
interface Terms extends Pick<Keeping, "consented"> {
  engagement?: Engagement;
}

/** Gives each call that comes in to its agent, or says where else it should go. */
export class Reception {
  /** By agent's name. Empty while the models load. */
  readonly hosts = new Map<string, Host>();
  readonly calls = new Set<Call>();
  /** While it is false, only the calls that were placed are taken. */
  isOpen = false;

  readonly #route: (to: string) => Agent | undefined;
  /** The calls that have no stream yet, by what gives up waiting for each. */
  readonly #awaited = new Map<() => void, CallInfo>();
  #admitting = 0;

  constructor(
    private readonly parts: ReceptionParts,
    private readonly log: FastifyBaseLogger,
  ) {
    this.#route = routerOf(parts.answers === false ? [] : parts.agents);
  }

  /** The calls that it has taken, whether or not their audio flows yet. One that only waits to be stored takes no place. */
  get busy(): number {
    const live = [...this.calls].filter(({ log }) => log.at(-1)?.type !== "call_end");
    return this.#admitting + this.#awaited.size + live.length;
  }

  callIdOf(carrierId: string): string | undefined {
    const known = [...this.#awaited.values(), ...[...this.calls].map(({ info }) => info)];
    return known.find((info) => info.carrierId === carrierId)?.callId;
  }

  /** Another server, if that one should take the call. */
  async divert(dialer: Dialer, { attemptId, to }: IncomingCall): Promise<string | undefined> {
    const placer = attemptId && (await dialer.placerOf(attemptId));
    if (placer === dialer.serverId || (!placer && !this.#lack)) return undefined;
    const peers = (await this.#inTime(dialer.peers())) ?? [];
    if (placer) return peers.find(({ id }) => id === placer)?.id;
    const agent = this.#route(to);
    return peers.find(({ room, answers }) => room > 0 && agent && answers.includes(agent.name))?.id;
  }

  async answer(incoming: IncomingCall): Promise<Admission | undefined> {
    const { dialer } = this.parts;
    // A call that was placed has had its place kept, and someone has already picked up.
    if (incoming.attemptId) return this.#counted(async () => this.#admitFor(await dialer?.engage(incoming), incoming));
    const agent = this.#route(incoming.to);
    if (!this.#hasRoom(incoming)) return agent && { fallback: agent.fallback };
    return this.#counted(async () => (await this.#admitRingBack(incoming)) ?? this.#admitCaller(agent?.name, incoming));
  }

  /** For a call that came by no carrier. `record` says that the caller has asked to be recorded. */
  async answerAs(
    agent: string,
    incoming: IncomingCall,
    { record }: { record: boolean },
  ): Promise<Admission | undefined> {
    if (!this.#hasRoom(incoming)) return { fallback: undefined };
    return this.#counted(() => this.#admitCaller(agent, incoming, { consented: record }));
  }

  /** Frees the place of a callee who hung up before the stream opened. */
  report({ carrierId, status }: CarrierCall): void {
    for (const [giveUp, awaited] of this.#awaited)
      if (awaited.carrierId === carrierId && status === "completed") giveUp();
  }

  /** Ends every call, and resolves once their logs are stored. */
  async endAll(): Promise<void> {
    for (const giveUp of this.#awaited.keys()) giveUp();
    for (const call of this.calls) call.closed("The server stopped.");
    await Promise.all([...this.calls].map((call) => call.ended));
  }

  /** Why it can take no more calls, if it cannot. */
  get #lack(): string | undefined {
    const { dialer, store } = this.parts;
    if (store?.hasRoom === false) return "too many calls' logs wait for the database";
    return dialer?.room === 0 ? `the server is full, with ${this.busy + dialer.ringing} calls` : undefined;
  }

  #hasRoom({ carrierId }: IncomingCall): boolean {
    const lack = this.isOpen && this.#lack;
    if (lack) this.log.warn({ carrierId }, `A call went to its fallback, because ${lack}.`);
    return this.isOpen && !lack;
  }

  async #inTime<Result>(query: Promise<Result>): Promise<Result | undefined> {
    const answered = new AbortController();
    const late = sleep(this.parts.clock, DATABASE_WAIT_MS, answered.signal).then(() => undefined);
    return Promise.race([query, late]).finally(() => answered.abort());
  }

  #counted(admit: () => Promise<Admission | undefined>): Promise<Admission | undefined> {
    this.#admitting++;
    return admit().finally(() => this.#admitting--);
  }

  async #admitCaller(
    agent: string | undefined,
    incoming: IncomingCall,
    terms: Terms = {},
  ): Promise<Admission | undefined> {
    const host = this.hosts.get(agent ?? "");
    if (host) return this.#await(host, await this.#admit(host, incoming), terms);
    const { carrierId, to } = incoming;
    this.log.warn({ carrierId, to }, 'Rejected a call, because no agent lists its number under "numbers".');
    return undefined;
  }

  async #admitRingBack(incoming: IncomingCall): Promise<Admission | undefined> {
    const { dialer } = this.parts;
    if (!dialer) return undefined;
    try {
      const engagement = await this.#inTime(dialer.engage(incoming));
      return await this.#admitFor(engagement, { ...incoming, from: incoming.to, to: incoming.from });
    } catch (error) {
      this.log.error(
        { carrierId: incoming.carrierId },
        `Cannot tell whether a caller is ringing back: ${causeOf(error)}`,
      );
      return undefined;
    }
  }

  async #admitFor(engagement: Engagement | undefined, incoming: IncomingCall): Promise<Admission | undefined> {
    const host = engagement && this.hosts.get(engagement.agent);
    if (!host) return undefined;
    const info = await this.#admit(host, incoming, engagement);
    return (await engagement.begin(info.callId)) ? this.#await(host, info, { engagement }) : undefined;
  }

  async #admit(host: Host, incoming: IncomingCall, engagement?: Engagement): Promise<CallInfo> {
    const causes: string[] = [];
    const info = await host.admit(incoming, (error) => causes.push(causeOf(error)), engagement?.assignment);
    for (const cause of causes)
      this.#logOf(info, engagement).warn({ agent: info.agent }, `onCallStart failed: ${cause}`);
    return info;
  }

  /** Keeps a place for the call until its stream opens. */
  #await(host: Host, info: CallInfo, terms: Terms): Admission {
    const { engagement } = terms;
    const stopWaiting = () => {
      cancel();
      this.#awaited.delete(giveUp);
    };
    const giveUp = () => {
      stopWaiting();
      engagement?.end();
    };
    const cancel = this.parts.clock.after(STREAM_WAIT_MS, giveUp);
    this.#awaited.set(giveUp, info);
    return {
      callId: info.callId,
      fallback: host.agent.fallback,
      connect: (line) => {
        const { call, events, stored } = this.#keep(host, info, line, terms);
        void stored?.then(engagement?.end);
        stopWaiting();
        this.calls.add(call);
        void call.ended.then(() => this.calls.delete(call));
        this.parts.onCall?.(call);
        return events;
      },
    };
  }

  #keep(host: Host, info: CallInfo, line: Line, { engagement, consented }: Terms): KeptCall {
    const { store, clock, dialer, simulated, onEvent } = this.parts;
    const { callId } = info;
    const taskId = engagement?.taskId;
    const log = this.#logOf(info, engagement);
    const keeping: Keeping = {
      ...{ callId, agent: host.agent, clock, store, serverId: dialer?.serverId, taskId },
      consented: consented || simulated,
      onError: (error) => log.error(`Cannot store the call: ${causeOf(error)}`),
      onEvent(event) {
        logEvent(log, event);
        // The observer runs outside the loop's step, which it must not be able to break.
        if (onEvent) queueMicrotask(() => onEvent(event, callId));
      },
    };
    return keepCall(keeping, line, (line, sink) => host.answer(info, line, sink, engagement?.assignment));
  }

  #logOf({ callId, carrierId }: CallInfo, engagement?: Engagement): FastifyBaseLogger {
    return this.log.child({ callId, carrierId, taskId: engagement?.taskId });
  }
}
