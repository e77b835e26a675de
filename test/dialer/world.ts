// Real dialers and a real database on a virtual clock, with a carrier and calls that are only their outlines.
import { onTestFinished } from "vitest";
import { CarrierRefusal, ERRAND_TOOL, sleep, VirtualClock } from "#core";
import { Dialer, deskOf, Keys, ledgerOf, localBell } from "#dialer";
import { Store } from "#store";
import { emptyDatabase } from "../support/databases.ts";
import { CALL_INFO } from "../support/fake-call.ts";

export const OURS = "+14155550100";
export const COMPANY = "+14155550142";
export const TASK = { agent: "Ada", to: COMPANY, goal: "Lower the bill" };
export const CAMPAIGN = { agent: "Ada", goal: "Remind them", consent: "Signed at the front desk" };
export const DONE = { status: "done", summary: "It is done." };

export const numberAt = (index) => `+1212${2_000_000 + index}`;
export const rowsOf = (count, first = 0) =>
  Array.from({ length: count }, (_, index) => ({ line: index + 2, to: numberAt(first + index), facts: {} }));

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

const RING_MS = 1000;
const IS_LIVE = ["ringing", "in_progress"];

class World {
  clock = new VirtualClock(new Date("2027-03-01T17:00:00Z"));
  /** Every call that the carrier made. */
  rings = [];
  notices = [];
  problems = [];
  servers = [];
  policy = {
    agent: "Ada",
    from: OURS,
    onBehalfOf: "Dana",
    check: (number) => (/^\+1\d{10}$/.test(number) ? { number } : { problem: `${number} may not be dialled.` }),
    opensAt: (_, now) => now,
  };
  /** A status, or a function that has the call and gives its verdict. */
  callee = () => async () => DONE;
  /** A refusal, "lost request" or "lost response". */
  fault = () => undefined;
  /** When each copy of a status report arrives. */
  reportDelays = () => [0];
  isCarrierDown = false;
  receive = async () => {};
  #skippedMs = 0;
  #stores = [];

  constructor(database) {
    this.database = database;
    const date = this.clock.date.bind(this.clock);
    this.clock.date = () => new Date(date().getTime() + this.#skippedMs);
  }

  get nowMs() {
    return this.clock.date().getTime();
  }

  /** Lets a long time pass in which nothing happens. */
  skip(durationMs) {
    this.#skippedMs += durationMs;
    return this.clock.advance(2100);
  }

  async until(isReached, limitMs = 120_000) {
    for (let waitedMs = 0; !(await isReached()); waitedMs += 500) {
      if (waitedMs > limitMs) throw new Error(`It did not happen: ${isReached}\n${this.problems.join("\n")}`);
      await this.clock.advance(500);
    }
  }

  async reaches(task, status) {
    await this.until(async () => (await this.desk.tasks.get(task.id)).status === status);
    return this.desk.tasks.get(task.id);
  }

  async finishes({ id }, limitMs) {
    await this.until(async () => (await this.desk.campaigns.get(id)).status === "finished", limitMs);
    return this.desk.campaigns.get(id);
  }

  /** What one process has. `step` runs before and after each thing that it does, and throws once it is dead. */
  async process({ secretKey, step = () => {} } = {}) {
    const store = await Store.open(this.database.dataDir, this.database);
    this.#stores.push(store);
    const around = (value) => step() ?? value;
    const db = store.db.withPlugin({
      transformQuery: ({ node }) => around(node),
      transformResult: async ({ result }) => around(result),
    });
    const parts = { clock: this.clock, bell: localBell(), keys: new Keys(secretKey), policies: [this.policy] };
    const ledger = ledgerOf({ ...parts, store: { db, durable: async () => step(), log: store.log.bind(store) } });
    return { store, ledger, desk: deskOf(ledger) };
  }

  /** With `stepsLeft` it dies after that many more. */
  async server({ secretKey, maxCalls = 10, url = `http://127.0.0.1:${this.servers.length}`, ...options } = {}) {
    const server = { stepsLeft: Infinity, busy: 0, isDead: false };
    server.kill = () => {
      server.isDead = true;
      server.closed ??= Promise.resolve().then(() => server.dialer.close());
    };
    server.step = () => {
      if (server.stepsLeft-- <= 0) server.kill();
      if (server.isDead) throw new Error("The server is dead.");
    };
    const mortal =
      (action) =>
      async (...args) => {
        server.step();
        return action(...args).finally(server.step);
      };
    Object.assign(server, await this.process({ secretKey, step: server.step }));
    server.dialer = new Dialer({
      ...{ ledger: server.ledger, maxCalls: () => maxCalls, callsPerSecond: 10 },
      carrier: Object.fromEntries(Object.entries(this.#carrier).map(([name, action]) => [name, mortal(action)])),
      send: mortal(async (notice) => {
        await this.receive(notice);
        this.notices.push(notice);
      }),
      onProblem: (message) => server.isDead || this.problems.push(message),
      ...options,
    });
    await server.dialer.start({ url, answers: ["Ada"], busy: () => server.busy });
    this.servers.push(server);
    return server;
  }

  /** The company rings us. Resolves with whether the call was taken for a task. */
  ringBack(talk, from = COMPANY) {
    const call = { carrierId: `IN${this.nowMs}`, from, to: OURS, status: "in_progress" };
    return this.clock.run(this.#converse(this.#living()[0], call, talk));
  }

  async close() {
    for (const server of this.servers) server.kill();
    await this.clock.run(Promise.all(this.servers.map(({ closed }) => closed)));
    await Promise.all(this.#stores.splice(0).map((store) => store.close()));
  }

  #living() {
    return this.servers.filter(({ isDead }) => !isDead);
  }

  #ask() {
    if (this.isCarrierDown) throw new Error("The carrier is down.");
    return this.rings.map((ring) => ({ ...ring }));
  }

  #carrier = {
    place: async (placement) => {
      const fault = this.fault(placement);
      if (fault instanceof CarrierRefusal) throw fault;
      if (fault !== "lost request") {
        const ring = { ...placement, carrierId: `CA${this.rings.length}`, atMs: this.nowMs };
        this.rings.push(ring);
        void this.#ring(ring);
        if (!fault) return { carrierId: ring.carrierId, status: "queued" };
      }
      await sleep(this.clock, 15_000);
      throw new Error("The request timed out.");
    },
    find: async ({ from, to, since }) =>
      this.#ask()
        .filter((ring) => ring.from === from && ring.to === to && ring.atMs >= since.getTime())
        .reverse(),
    fetch: async (carrierId) => this.#ask().find((ring) => ring.carrierId === carrierId),
    end: async (carrierId) => {
      const ring = this.rings.find((each) => each.carrierId === carrierId);
      if (ring) this.#move(ring, ring.status === "ringing" ? "canceled" : "completed");
    },
  };

  #move(ring, status) {
    if (ring.status && !IS_LIVE.includes(ring.status)) return;
    ring.status = status;
    for (const delayMs of this.reportDelays()) {
      this.clock.after(delayMs, () => {
        const { dialer } = this.#living().at(-1) ?? {};
        dialer?.status(ring.attemptId, { carrierId: ring.carrierId, status }).catch(() => {});
      });
    }
  }

  async #ring(ring) {
    this.#move(ring, "ringing");
    const callee = this.callee(ring);
    await sleep(this.clock, callee === "no_answer" ? ring.ringMs : RING_MS);
    if (typeof callee === "string") return this.#move(ring, callee);
    if (ring.status !== "ringing") return;
    this.#move(ring, "in_progress");
    try {
      const [first] = this.#living();
      const placer = await first.dialer.placerOf(ring.attemptId);
      await this.#converse(this.#living().find(({ dialer }) => dialer.serverId === placer) ?? first, ring, callee);
    } catch (error) {
      if (this.#living().length === this.servers.length) this.problems.push(error.stack);
    }
    this.#move(ring, "completed");
  }

  async #converse(server, ring, talk) {
    const engagement = await server.dialer.engage({ ...ring, vars: {} });
    const callId = `call-${ring.carrierId}`;
    if (!(await engagement?.begin(callId))) return false;
    const { errand, owner } = engagement.assignment;
    const keeper = { serverId: server.dialer.serverId, taskId: engagement.taskId };
    const writer = server.store.writer(callId, (error) => this.problems.push(error.message), keeper);
    const log = async (event) => {
      server.step();
      writer.append({ atMs: 0, ...event });
      await this.clock.job(writer.flush());
      if (event.type === "verdict") ring.verdict = event.status;
    };
    server.busy++;
    await log({ ...CALL_INFO, type: "call_start", callId, errand: { ...errand, secrets: {} } });
    const note = (args) => log({ type: "tool_start", name: ERRAND_TOOL.note, args });
    const verdict = await talk({ errand, owner, note, ring, wait: (delayMs) => sleep(this.clock, delayMs) });
    if (verdict?.status) await log({ type: "verdict", ...verdict });
    await log({ type: "call_end", outcome: verdict?.outcome ?? (verdict ? "completed" : "caller_left") });
    server.busy--;
    engagement.end();
    return true;
  }
}

/** Its `desk` is that of a process which is no server. */
export async function emptyWorld(setUp, options) {
  const world = new World(await emptyDatabase(setUp));
  onTestFinished(() => world.close());
  return Object.assign(world, await world.process(options));
}

export async function worldWithServer(setUp, options) {
  const world = await emptyWorld(setUp, options);
  await world.server(options);
  return world;
}
