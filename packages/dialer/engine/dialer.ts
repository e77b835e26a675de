import { type Assignment, type Carrier, type CarrierCall, causeOf, type IncomingCall } from "#core";
import { endOrphanedCalls, newId } from "#store";
import { discardAbandoned } from "../desk/loading.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Attempt, openAttempts, readOpen } from "../ledger/records.ts";
import { DEAD_AFTER_MS, livePeers, type Peer, report } from "../ledger/roster.ts";
import type { Sender } from "../ports.ts";
import { matchAnswered, matchRingBack } from "./answering.ts";
import { choose, type Station } from "./choosing.ts";
import { deliver, giveUpUnsent, takeNotices } from "./delivering.ts";
import { askCarrier, place, settleFromLog, takeForReview } from "./reviewing.ts";
import { Routine } from "./routine.ts";
import { noteStatus } from "./settling.ts";

const BEAT_MS = 2000;
const UPKEEP_MS = 500;
/** How often to look for work that no bell announced. */
const LOOK_MS = { alone: 1000, withSharedBell: 3000 };
const PASS_ON_MS = 500;
const SENDS_AT_ONCE = 16;

interface About {
  callId?: string;
  attemptId?: string;
}

const aboutOf = ({ id, call_id }: Attempt): About => ({ attemptId: id, callId: call_id ?? undefined });

export interface DialerParts extends Pick<Station, "callsPerSecond"> {
  /** How many calls this server can hold just now. */
  maxCalls(): number;
  ledger: Ledger;
  /** Without one it places no calls, but still settles those of dead servers and delivers results. */
  carrier?: Carrier;
  send?: Sender;
  /** It dials only what `dial` names, and no other process counts on it. */
  isTemporary?: boolean;
  onProblem(message: string, about?: About): void;
}

/** What the dialer needs to know of the server that takes its calls. */
export interface Post extends Pick<Station, "busy">, Pick<Peer, "url" | "answers"> {}

/** A call that has come in for a task. */
export interface Engagement {
  taskId: string;
  agent: string;
  assignment: Assignment;
  /** False if the call must not be taken after all. */
  begin(callId: string): Promise<boolean>;
  /** For when the call's log is stored to its end, or its stream never came. */
  end(): void;
}

/** One server's part in calling: it places what is due, settles what is open and delivers results. */
export class Dialer {
  readonly serverId: string;
  /** Calls that it has placed and that nobody has answered yet. */
  ringing = 0;

  readonly #ledger: Ledger;
  readonly #startedMs: number;
  /** The attempts whose calls are live here. */
  readonly #held = new Set<string>();
  readonly #pending = new Set<Promise<void>>();
  readonly #routines: Routine[] = [];
  readonly #only: string[] | undefined;
  #dialling: Routine | undefined;
  #post: Post | undefined;
  #isDraining = false;
  #sending = 0;
  #beats = { sinceMs: 0, lastMs: 0 };

  constructor(private readonly parts: DialerParts) {
    this.#ledger = parts.ledger;
    this.#only = parts.isTemporary ? [] : undefined;
    this.#startedMs = parts.ledger.nowMs();
    this.serverId = newId(this.#startedMs);
  }

  /** How many more calls this server can take. */
  get room(): number {
    return this.#post && !this.#isDraining ? Math.max(0, this.parts.maxCalls() - this.#post.busy() - this.ringing) : 0;
  }

  async start(post: Post): Promise<void> {
    const { clock, bell, policies } = this.#ledger;
    const { carrier, send } = this.parts;
    const every = (job: string, step: () => Promise<number>) => {
      const routine = new Routine(clock, step, (error) => this.#complain(job, error));
      this.#routines.push(routine);
      return routine;
    };
    await this.#report(post);
    this.#post = post;
    every("Reporting to the database", () => this.#beat(post));
    every("Reviewing calls", () => this.#review());
    if (send) {
      const delivering: Routine = every("Reading the outbox", () => this.#deliver(send, () => delivering.wake()));
    }
    if (!carrier) return;
    this.#dialling = every("Dialling", () => this.#dial(carrier, post));
    for (const { agent } of policies) {
      bell.listen(agent, () => {
        this.#dialling?.wake();
        if (bell.isShared && this.room === 0) bell.ring(agent, PASS_ON_MS);
      });
    }
  }

  /** Has a temporary dialer work on this task or campaign. */
  dial(id: string): void {
    this.#only?.push(id);
    this.#dialling?.wake();
  }

  /** Takes a status report for any server's attempt. */
  status(attemptId: string, call: CarrierCall): Promise<void> {
    return noteStatus(this.#ledger, attemptId, call);
  }

  /** The other live servers, those with most room first. */
  async peers(): Promise<Peer[]> {
    const peers = await this.#ledger.clock.job(livePeers(this.#ledger.db, this.#ledger.nowMs()));
    return peers.filter(({ id }) => id !== this.serverId);
  }

  /** The server that keeps a place for this attempt's call, and that can open its secrets. */
  async placerOf(attemptId: string): Promise<string | undefined> {
    return (await this.#ledger.clock.job(readOpen(this.#ledger, attemptId)))?.server_id;
  }

  /** Finds the task of a call that was answered, or of a company that rings back. */
  async engage(incoming: IncomingCall): Promise<Engagement | undefined> {
    const ledger = this.#ledger;
    const { attemptId: placed, carrierId } = incoming;
    const match = await ledger.clock.job(
      placed ? matchAnswered(ledger, placed, carrierId) : matchRingBack(ledger, incoming),
    );
    if (!match || (!placed && this.#only?.includes(match.task.id) === false)) return undefined;
    const { task, attemptId, assignment } = match;
    let ownCallId: string | undefined;
    return {
      taskId: task.id,
      agent: task.agent,
      assignment,
      begin: async (callId) => {
        if (this.#held.has(attemptId)) return false;
        // It is held before it is claimed, or a review could take it for a call that is over.
        this.#held.add(attemptId);
        try {
          if (await ledger.write((entry) => match.claim(entry, { server_id: this.serverId, call_id: callId })))
            ownCallId = callId;
        } finally {
          if (!ownCallId) this.#held.delete(attemptId);
        }
        if (ownCallId && placed) this.ringing = Math.max(0, this.ringing - 1);
        return ownCallId !== undefined;
      },
      end: () => {
        if (!ownCallId) return;
        this.#held.delete(attemptId);
        this.#detach("Settling a call", settleFromLog(ledger, attemptId, ownCallId), { attemptId, callId: ownCallId });
      },
    };
  }

  /** Places no more calls, and tells the other servers to send none. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    await this.#dialling?.stop();
    if (this.#post) await this.#report(this.#post).catch((error) => this.#complain("Reporting to the database", error));
  }

  /** Ends the calls that still ring, which might find nobody here. Whatever stays open, another server settles. */
  async close(): Promise<void> {
    const { db, clock } = this.#ledger;
    await this.drain();
    await Promise.all(this.#routines.map((routine) => routine.stop()));
    await Promise.all(this.#pending);
    if (!this.#post) return;
    const leave = async () => {
      const { carrier } = this.parts;
      for (const attempt of await clock.job(this.#ownRinging().selectAll().execute())) {
        if (carrier) this.#detach("Ending a call", this.#lookInto({ ...attempt, hang_up: 1 }), aboutOf(attempt));
      }
      await Promise.all(this.#pending);
      await clock.job(db.deleteFrom("servers").where("id", "=", this.serverId).execute());
    };
    await leave().catch((error) => this.#complain("Leaving", error));
  }

  #report({ url, answers }: Post): Promise<void> {
    const { db, keys, policies, nowMs, clock } = this.#ledger;
    const dials = this.parts.carrier && !this.#isDraining && !this.#only ? policies.map(({ agent }) => agent) : [];
    const self = { id: this.serverId, url, publicKey: keys.publicKey, dials, answers, room: this.room };
    return clock.job(report(db, self, nowMs()));
  }

  async #beat(post: Post): Promise<number> {
    const { db } = this.#ledger;
    await this.#report(post);
    const nowMs = this.#ledger.nowMs();
    const isUnbroken = nowMs - this.#beats.lastMs < DEAD_AFTER_MS / 2;
    this.#beats = { sinceMs: isUnbroken ? this.#beats.sinceMs : nowMs, lastMs: nowMs };
    // After an outage of the database all servers look dead, so one judges only a time in which it could report itself.
    if (nowMs - this.#beats.sinceMs >= DEAD_AFTER_MS) {
      await db
        .deleteFrom("servers")
        .where("seen_ms", "<=", nowMs - DEAD_AFTER_MS)
        .execute();
    }
    // This server has the address now, so one that had it before, and has missed its beats since, is dead.
    await db
      .deleteFrom("servers")
      .where("url", "=", post.url)
      .where("seen_ms", "<=", Math.min(this.#startedMs, nowMs - 2 * BEAT_MS))
      .execute();
    await endOrphanedCalls(db);
    if (!this.parts.send) await giveUpUnsent(this.#ledger);
    this.#detach("Deleting an abandoned list", this.#ledger.clock.job(discardAbandoned(db, nowMs)));
    return BEAT_MS;
  }

  async #dial(carrier: Carrier, { busy }: Post): Promise<number> {
    const ledger = this.#ledger;
    const station = { ...this.parts, maxCalls: this.parts.maxCalls(), serverId: this.serverId, busy, only: this.#only };
    const { placement, waitMs, ringing, nowMs } = await ledger.write(async (entry) => ({
      ...(await choose(entry, ledger, station)),
      nowMs: entry.nowMs,
    }));
    this.ringing = ringing;
    if (placement)
      this.#detach("Placing a call", place(ledger, carrier, placement, nowMs), { attemptId: placement.attemptId });
    const lookMs = LOOK_MS[ledger.bell.isShared ? "withSharedBell" : "alone"];
    return Math.min(lookMs, (waitMs ?? lookMs) - (ledger.nowMs() - nowMs));
  }

  #ownRinging() {
    return openAttempts(this.#ledger.db).where("server_id", "=", this.serverId).where("call_id", "is", null);
  }

  async #review(): Promise<number> {
    if (this.ringing > 0) this.ringing = (await this.#ownRinging().select("id").execute()).length;
    for (const attempt of await takeForReview(this.#ledger, this.serverId, this.parts.carrier !== undefined))
      this.#detach("Looking into a call", this.#lookInto(attempt), aboutOf(attempt));
    return UPKEEP_MS;
  }

  async #lookInto(attempt: Attempt): Promise<void> {
    const { carrier } = this.parts;
    const { id, call_id: callId, carrier_id: carrierId } = attempt;
    if (callId && !this.#held.has(id)) return settleFromLog(this.#ledger, id, callId);
    if (attempt.hang_up && carrierId) await carrier?.end(carrierId);
    if (!callId && carrier) await askCarrier(this.#ledger, carrier, attempt);
  }

  async #deliver(send: Sender, onRoom: () => void): Promise<number> {
    for (const row of await takeNotices(this.#ledger, SENDS_AT_ONCE - this.#sending)) {
      this.#sending++;
      const sent = deliver(this.#ledger, send, row).finally(() => this.#sending--);
      this.#detach("Delivering a result", sent.then(onRoom));
    }
    return UPKEEP_MS;
  }

  /** For work that waits on the network, which must not hold up a routine. */
  #detach(job: string, work: Promise<void>, about?: About): void {
    const done = work.catch((error) => this.#complain(job, error, about)).finally(() => this.#pending.delete(done));
    this.#pending.add(done);
  }

  #complain(job: string, error: unknown, about?: About): void {
    this.parts.onProblem(`${job} failed: ${causeOf(error)}`, about);
  }
}
