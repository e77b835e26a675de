import { setImmediate as breathe } from "node:timers/promises";
import type { PhoneNumber } from "libphonenumber-js/max";
import { deleteEmptyCampaigns, deleteTasks, type Ledger, tasksOverBefore, tasksTo } from "#dialer";
import { DAY_MS } from "#language";
import { deleteAudio, deleteCalls, plain, type Store } from "#store";
import type { ErasureView } from "./views.ts";

const IDS_AT_ONCE = 100;

/** How long to keep things. What has no age is kept for ever. */
export interface Retention {
  audioDays?: number;
  callDays?: number;
}

export interface Erasing {
  /** Only counts. */
  dryRun?: boolean;
  /** Ends the work early. */
  signal?: AbortSignal;
  onProgress?(done: number): void;
}

interface FoundCall {
  id: string;
  started_at: string;
  recorded: 0 | 1;
}

/** What is to go. Of `recordings`, only the audio does. */
interface Plan {
  tasks: { id: string }[];
  calls: FoundCall[];
  recordings?: FoundCall[];
}

/** A private exchange may give a number without its + or its country. */
function formsOf(number: PhoneNumber): string[] {
  const digits = number.number.slice(1);
  const national = number.formatNational().replace(/\D/g, "");
  return [number.number, digits, `00${digits}`, `011${digits}`, number.nationalNumber, national];
}

async function everyRow<Row>(pageAfter: (last?: Row) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (let page = await pageAfter(); page.length > 0; page = await pageAfter(rows.at(-1))) {
    rows.push(...page);
    await breathe();
  }
  return rows;
}

function batchesOf(rows: readonly { id: string }[]): string[][] {
  return Array.from({ length: Math.ceil(rows.length / IDS_AT_ONCE) }, (_, batch) =>
    rows.slice(batch * IDS_AT_ONCE, (batch + 1) * IDS_AT_ONCE).map(({ id }) => id),
  );
}

/** Deletes calls and tasks for good. The do-not-call list stays, as do the figures, which name nobody. */
export class Eraser {
  constructor(
    private readonly store: Store,
    private readonly ledger: Ledger,
    /** Brings up to date whatever was derived from the calls. */
    private readonly tidy: () => Promise<unknown>,
  ) {}

  /** Every call with this number, in either direction, and every task to ring it. Its live calls are ended. */
  async forgetPerson(number: PhoneNumber, options: Erasing = {}): Promise<ErasureView> {
    const tasks = await tasksTo(this.ledger, number.number).execute();
    const calls = await this.#calls().where("party", "in", formsOf(number)).execute();
    return this.#erase({ tasks, calls }, options);
  }

  /** One call. A task holds what was said in its calls, so it goes too, with its other calls. */
  async forgetCall(callId: string, options: Erasing = {}): Promise<ErasureView> {
    const taskId = (await this.store.call(callId))?.taskId;
    const calls = await this.#calls()
      .where(taskId ? "task_id" : "id", "=", taskId ?? plain(callId))
      .execute();
    return this.#erase({ tasks: taskId ? [{ id: taskId }] : [], calls }, options);
  }

  /** What is older than it may be. Live calls, and tasks that are still to be called, are left alone. */
  async prune({ audioDays, callDays }: Retention, options: Erasing = {}): Promise<ErasureView> {
    const limitMs = (days?: number) => (days === undefined ? 0 : Math.max(0, this.ledger.nowMs() - days * DAY_MS));
    const [audioMs, callsMs] = [limitMs(audioDays), limitMs(callDays)];
    const over = tasksOverBefore(this.ledger, callsMs).orderBy("id").limit(IDS_AT_ONCE);
    const tasks = await everyRow<{ id: string }>((last) => over.where("id", ">", last?.id ?? "").execute());
    const recordings = await this.#endedBetween(callsMs, audioMs, true);
    const calls = await this.#endedBetween(0, callsMs, false);
    const isNeeded = tasks.length + calls.length + recordings.length > 0;
    const erased = await this.#erase({ tasks, calls, recordings }, isNeeded ? options : { dryRun: true });
    if (!options.dryRun) await deleteEmptyCampaigns(this.ledger, callsMs);
    return erased;
  }

  #calls() {
    return this.store.db.selectFrom("calls").select(["id", "started_at", "recorded"]);
  }

  #endedBetween(fromMs: number, toMs: number, onlyRecorded: boolean): Promise<FoundCall[]> {
    const calls = this.#calls()
      .where("started_at", "<", new Date(toMs).toISOString())
      .where((where) => where("outcome", "is not", null).or("server_id", "is", null))
      .$if(onlyRecorded, (query) => query.where(({ eb, lit }) => eb("recorded", "=", lit(1))))
      .orderBy("started_at")
      .orderBy("id")
      .limit(IDS_AT_ONCE);
    return everyRow<FoundCall>((last) => {
      const { started_at: startedAt = new Date(fromMs).toISOString(), id = "" } = last ?? {};
      return calls
        .where(({ eb, refTuple, tuple }) => eb(refTuple("started_at", "id"), ">", tuple(startedAt, id)))
        .execute();
    });
  }

  async #erase({ tasks, calls, recordings = [] }: Plan, { dryRun, signal, onProgress }: Erasing): Promise<ErasureView> {
    const { db } = this.store;
    const recorded = recordings.length + calls.filter((call) => call.recorded).length;
    const erased = { calls: calls.length, recordings: recorded, tasks: tasks.length, results: 0 };
    for (const ids of batchesOf([...tasks, ...calls])) {
      erased.results += (await db.selectFrom("outbox").select("id").where("subject_id", "in", ids).execute()).length;
      await breathe();
    }
    if (dryRun) return erased;

    const steps = [
      ...batchesOf(tasks).map((ids) => () => this.#deleteTasks(ids)),
      ...batchesOf(calls).map((ids) => () => deleteCalls(db, ids)),
      ...batchesOf(recordings).map((ids) => () => deleteAudio(db, ids)),
    ];
    for (const [index, step] of steps.entries()) {
      if (signal?.aborted) return erased;
      await step();
      onProgress?.((index + 1) / steps.length);
      await breathe();
    }
    await this.tidy();
    await this.store.scrub();
    return erased;
  }

  /** A call of theirs may have begun since the plan was made. None can afterwards. */
  async #deleteTasks(ids: string[]): Promise<void> {
    await deleteTasks(this.ledger, ids);
    const late = await this.#calls().where("task_id", "in", ids).execute();
    for (const callIds of batchesOf(late)) await deleteCalls(this.store.db, callIds);
  }
}
