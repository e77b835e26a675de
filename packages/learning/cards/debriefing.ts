import { setImmediate as breathe } from "node:timers/promises";
import { type CallEvent, type ChatModel, causeOf, type Likeness, reportOf } from "#core";
import { type Db, lockLearning, plain, type Store, type Tables } from "#store";
import { inboundSummary, verifiedPersonIn } from "./callers.ts";
import { debriefOf } from "./debriefs.ts";
import { inTurn } from "./in-turn.ts";
import type { Observation } from "./lesson.ts";
import { consult } from "./observing/model.ts";
import { count, observe, type Reading } from "./observing/observe.ts";
import { countCards, fileLesson, findCard, newCard, type Shelf } from "./shelf.ts";
import type { Debrief } from "./views.ts";

/** A job that was taken is left to its server for this long, and for twice as long after each further try. */
const LEASE_MS = { code: 30_000, model: 150_000 };
const MODEL_LIMIT_MS = 120_000;
/** What a model keeps failing to read still counts, with all that code found. */
const MAX_MODEL_TRIES = 4;
const MAX_DOUBLINGS = 12;
const AT_A_TIME = 20;

type Job = Pick<Tables["debriefs"], "call_id" | "tries">;
type Stage = "code" | "model";
type Findings = Pick<Debrief, "outcome" | "summary" | "durationMs" | "observations">;

export interface DebriefingParts {
  store: Pick<Store, "db" | "log">;
  shelf: Shelf;
  likeness: Likeness;
  model(): Promise<ChatModel | undefined>;
  onProblem(message: string, about: { callId: string }): void;
}

const foundBy = (by: Stage, observations: readonly Observation[]) =>
  observations.map(({ section, text, atMs, quote, denies }) => ({
    section,
    text: denies ? `No longer so: ${text}` : text,
    atMs,
    quote,
    by,
  }));

/** Looks back on one agent's calls. Any number of servers may: a job's result is stored with the end of the job, once. */
export class Debriefing {
  readonly #db: Db;
  readonly #inTurn = { code: inTurn(), model: inTurn() };

  constructor(private readonly parts: DebriefingParts) {
    this.#db = parts.store.db;
  }

  async waiting(stage: Stage): Promise<number> {
    const { count } = await this.#jobs(stage)
      .select((jobs) => jobs.fn.countAll().as("count"))
      .executeTakeFirstOrThrow();
    return Number(count);
  }

  /** Does some of the jobs that are due, and resolves with how many it found. */
  work(stage: Stage, signal: AbortSignal): Promise<number> {
    return this.#inTurn[stage](async () => {
      const due = this.#jobs(stage).select(["call_id", "tries"]).where("due_ms", "<=", Date.now());
      const jobs = await due.orderBy("due_ms").limit(AT_A_TIME).execute();
      if (signal.aborted || jobs.length === 0 || (stage === "model" && !(await this.parts.model()))) return 0;
      for (const job of jobs) {
        if (!signal.aborted && (await this.#take(job, stage))) await this.#do(job, stage, signal);
        await breathe();
      }
      return jobs.length;
    });
  }

  /** Has code read at once the latest calls that it has not, even those that another server has taken and may have died with. */
  async hurry(company?: string): Promise<void> {
    const jobs = this.#jobs("code").select(["call_id", "tries"]).orderBy("started_at", "desc").limit(AT_A_TIME);
    const toCompany = jobs.where((job) =>
      job.exists(
        job
          .selectFrom("calls")
          .select("id")
          .whereRef("id", "=", "call_id")
          .where("to_number", "=", company ?? ""),
      ),
    );
    for (const job of (await (company ? toCompany : jobs).execute()).reverse()) await this.#do(job, "code");
  }

  #jobs(stage: Stage) {
    const own = this.#db.selectFrom("debriefs").where("agent", "=", this.parts.shelf.agent);
    return own.where("stage", "=", stage).where("due_ms", "is not", null);
  }

  async #take({ call_id, tries }: Job, stage: Stage): Promise<boolean> {
    const due_ms = Date.now() + LEASE_MS[stage] * 2 ** Math.min(tries, MAX_DOUBLINGS);
    const job = this.#job(this.#db, call_id, stage).where("tries", "=", tries);
    return Boolean(
      await job
        .set({ due_ms, tries: tries + 1 })
        .returning("call_id")
        .executeTakeFirst(),
    );
  }

  /** No row is found once the stage is done, or the call deleted. */
  #job(db: Db, callId: string, stage: Stage) {
    return db.updateTable("debriefs").where("call_id", "=", callId).where("stage", "=", stage);
  }

  async #do({ call_id: callId, tries }: Job, stage: Stage, signal = new AbortController().signal): Promise<void> {
    try {
      const log = await this.parts.store.log(callId);
      // It has been deleted, and its job with it.
      if (log.length === 0) return;
      await (stage === "code" ? this.#byCode(callId, log) : this.#byModel(callId, log, signal));
    } catch (error) {
      const job = this.#job(this.#db, callId, stage);
      if (signal.aborted) return void (await job.set({ due_ms: 0, tries }).execute());
      const givesUp = stage === "model" && tries + 1 >= MAX_MODEL_TRIES;
      if (givesUp) await job.set({ stage: "done", due_ms: null }).execute();
      this.parts.onProblem(
        `Cannot learn from call ${callId}${stage === "model" ? " with the model" : ""}: ${causeOf(error)}.${givesUp ? "" : " It will be tried again."}`,
        { callId },
      );
    }
  }

  /** A task that has been deleted may have been a campaign's too. */
  async #campaignGoal(callId: string): Promise<string | undefined> {
    const row = await this.#db
      .selectFrom("calls")
      .leftJoin("tasks", "tasks.id", "calls.task_id")
      .leftJoin("campaigns", "campaigns.id", "tasks.campaign_id")
      .select(["calls.task_id", "tasks.id", "campaigns.brief"])
      .where("calls.id", "=", callId)
      .executeTakeFirst();
    if (row?.brief) return JSON.parse(row.brief).goal;
    return row?.task_id && !row.id ? "" : undefined;
  }

  async #byCode(callId: string, log: readonly CallEvent[]): Promise<void> {
    const start = log.find((event) => event.type === "call_start");
    const end = log.find((event) => event.type === "call_end");
    const errand = start?.errand;
    const { status, summary } = errand
      ? reportOf(log)
      : { status: end?.outcome ?? "failed", summary: inboundSummary(log) };
    const findings: Findings = { outcome: status, summary, durationMs: end?.atMs ?? 0, observations: [] };
    // Whoever rings back may be anybody, and must not write the company's card.
    if (!errand || start.ringBack) {
      const person = errand ? undefined : verifiedPersonIn(log);
      const done = { stage: "done", due_ms: null, person, debrief: JSON.stringify(findings) } as const;
      return void (await this.#job(this.#db, callId, "code").set(done).execute());
    }
    const goal = await this.#campaignGoal(callId);
    const reading =
      goal === undefined ? await observe(log, { ...start, errand }, this.parts.likeness) : count(log, start, goal);
    const company = goal === undefined ? plain(start.to) : null;
    const hasTalked = log.some((event) => event.type === "answered" && event.by === "person");
    const wantsModel = company !== null && reading.isCompany && hasTalked && (await this.parts.model()) !== undefined;
    const debrief = JSON.stringify({ ...findings, observations: foundBy("code", reading.observations) });
    while (
      !(await this.#file(reading, company, {
        debrief,
        ...(wantsModel ? { stage: "model", due_ms: 0 } : { stage: "done", due_ms: null }),
      }))
    );
  }

  /** False if the company's cards changed while the right one was being found. */
  async #file(
    { lesson, isCompany }: Reading,
    company: string | null,
    next: Pick<Tables["debriefs"], "debrief" | "stage" | "due_ms">,
  ): Promise<boolean> {
    const where = { agent: this.parts.shelf.agent, company };
    const found = await findCard(this.#db, where, lesson.call.topic, this.parts.likeness);
    return this.#db.transaction().execute(async (db) => {
      const revision = await lockLearning(db);
      if ((await countCards(db, where)) !== found.seen) return false;
      const job = this.#job(db, lesson.callId, "code");
      if (
        !(await job
          .set({ ...next, tries: 0 })
          .returning("call_id")
          .executeTakeFirst())
      )
        return true;
      const cardId = found.id ?? (await newCard(db, where, lesson.call.title, revision));
      await db.updateTable("debriefs").set({ card_id: cardId }).where("call_id", "=", lesson.callId).execute();
      await fileLesson(db, cardId, lesson, revision, isCompany);
      return true;
    });
  }

  async #byModel(callId: string, log: readonly CallEvent[], signal: AbortSignal): Promise<void> {
    const { shelf } = this.parts;
    const { cardId, startedAt, callId: _, ...findings } = await debriefOf(this.#db, callId);
    const errand = log.find((event) => event.type === "call_start")?.errand;
    const model = await this.parts.model();
    if (!cardId || !errand || !model) return;
    await shelf.refresh();
    // Those that were struck out too, so that they come back in the same words and stay struck out.
    const known = (shelf.cards.get(cardId)?.card.lines ?? []).filter(
      ({ section }) => section === "steps" || section === "rules",
    );
    const claims = await consult(
      model,
      { log, errand, known },
      AbortSignal.any([signal, AbortSignal.timeout(MODEL_LIMIT_MS)]),
    );
    const debrief = JSON.stringify({
      ...findings,
      observations: [...findings.observations, ...foundBy("model", claims)],
    });
    await this.#db.transaction().execute(async (db) => {
      const revision = await lockLearning(db);
      const job = this.#job(db, callId, "model").set({ stage: "done", due_ms: null, debrief });
      if ((await job.returning("call_id").executeTakeFirst()) && claims.length > 0)
        await fileLesson(db, cardId, { callId, startedAt, claims }, revision, true);
    });
  }
}
