import { sleep } from "#core";
import { newId, plain } from "#store";
import { answerInput, factsInput, type TaskInput, taskInput } from "../inputs.ts";
import { adviceOn, holdFor } from "../ledger/advice.ts";
import { because, hangUp, isForbidden, isResumable, saveTask } from "../ledger/changes.ts";
import type { Entry, Ledger } from "../ledger/ledger.ts";
import { callsLeft, readAttempts, readTask, taskOf } from "../ledger/records.ts";
import { livePeers } from "../ledger/roster.ts";
import { sealAll, withFacts } from "../ledger/secrets.ts";
import { viewTask, viewTasks } from "../ledger/viewing.ts";
import { DeskError, type Tasks } from "../ports.ts";
import { isOpen, type TaskStatus } from "../views.ts";
import {
  allowed,
  briefOf,
  checkKey,
  checkSame,
  fingerprintOf,
  invalid,
  parsed,
  policyOf,
  sizeOf,
  zoneOf,
} from "./checks.ts";

const FOLLOW_MS = 200;
const FINAL: TaskStatus[] = ["done", "connected", "opted_out", "blocked"];

export function tasksOf(ledger: Ledger): Tasks {
  const { db, keys, clock, store } = ledger;
  const get = async (id: string) => viewTask(db, await readTask(db, id), ledger.nowMs());

  /** The key of a server that can place the call: by choice, the one that the task already uses, or our own. */
  async function recipientFor(entry: Entry, agent: string, present: string | null = null): Promise<string> {
    const peers = await livePeers(entry.db, entry.nowMs);
    const held = peers.filter(({ dials }) => dials.includes(agent)).map(({ publicKey }) => publicKey);
    return [present, keys.publicKey].find((key) => key && held.includes(key)) ?? held[0] ?? keys.publicKey;
  }

  async function briefed(given: TaskInput) {
    const input = parsed(taskInput, given);
    const policy = policyOf(ledger, input.agent);
    const { brief: asked, secrets } = briefOf(policy, input);
    const to = allowed(policy, input.to, asked.from, "to");
    const brief = { ...asked, timezone: zoneOf(input.timezone, to, "timezone") };
    const advice = await adviceOn(ledger, { agent: input.agent, to, brief }, Object.keys(secrets));
    return { input, to, brief, secrets, briefing: advice?.briefing };
  }

  return {
    get,

    async brief(given) {
      return (await briefed(given)).briefing ?? { cardId: null, missing: [], form: null, notes: [], waiting: 0 };
    },

    async create(given, { idempotencyKey } = {}) {
      const { input, to, brief, secrets, briefing } = await briefed(given);
      checkKey(idempotencyKey);
      if (input.holdOnly && !brief.ownerNumber) invalid("holdOnly needs an ownerNumber to connect.");
      const fingerprint = fingerprintOf([input.agent, brief, Object.keys(secrets).sort()]).digest("hex");

      const id = await ledger.write(async (entry) => {
        const { db, nowMs } = entry;
        const keyed = db.selectFrom("tasks").select(["id", "fingerprint"]);
        const earlier =
          idempotencyKey && (await keyed.where("idempotency_key", "=", idempotencyKey).executeTakeFirst());
        if (earlier) {
          checkSame(earlier, fingerprint);
          return earlier.id;
        }
        if (await isForbidden(entry, to)) throw new DeskError("conflict", `${to} is on the do-not-call list.`);
        const recipient = Object.keys(secrets).length > 0 ? await recipientFor(entry, input.agent) : null;
        const row = {
          id: newId(nowMs),
          agent: input.agent,
          to_number: to,
          status: "waiting",
          due_ms: Math.max(nowMs, input.notBefore ? Date.parse(input.notBefore) : 0),
          brief: JSON.stringify(brief),
          secrets: recipient && JSON.stringify(sealAll(keys, secrets, recipient)),
          public_key: recipient,
          created_ms: nowMs,
          idempotency_key: idempotencyKey,
          fingerprint,
        };
        await db.insertInto("tasks").values(row).execute();
        entry.wake(row.agent, row.due_ms);
        if (!briefing) return row.id;
        const made = await readTask(db, row.id);
        const task = { ...made, progress: { ...made.progress, briefing } };
        await saveTask(entry, task, (input.anyway || input.holdOnly ? undefined : holdFor(task, briefing)) ?? {});
        return row.id;
      });
      return get(id);
    },

    async list({ status, after, ...page } = {}) {
      let query = db.selectFrom("tasks").selectAll().where("campaign_id", "is", null);
      if (status) query = query.where("status", "=", plain(status));
      if (after) query = query.where("id", "<", plain(after));
      const rows = await query.orderBy("id", "desc").limit(sizeOf(page)).execute();
      const tasks = rows.map((row) => taskOf(row));
      return viewTasks(db, tasks, ledger.nowMs());
    },

    async *follow(id, signal) {
      const seen = new Map<string, number>();
      let shown = "";
      while (!signal?.aborted) {
        const task = await clock.job(get(id));
        const isNew = JSON.stringify(task) !== shown;
        shown = JSON.stringify(task);
        for (const { callId } of task.calls) {
          if (!callId || seen.get(callId) === Infinity) continue;
          const count = seen.get(callId) ?? 0;
          const events = await clock.job(store.log(callId, count));
          seen.set(callId, events.at(-1)?.type === "call_end" ? Infinity : count + events.length);
          for (const event of events) yield { type: "event", callId, event };
        }
        if (isNew) yield { type: "task", task };
        if (!isOpen(task.status)) return;
        await sleep(clock, FOLLOW_MS, signal);
      }
    },

    async answer(id, questionId, given) {
      const { value, secret } = parsed(answerInput, given);
      await ledger.write(async (entry) => {
        const task = await readTask(entry.db, id);
        const asked = entry.db.selectFrom("questions").selectAll().where("task_id", "=", task.id);
        const row = await asked.where("id", "=", plain(questionId)).where("answer", "is", null).executeTakeFirst();
        if (!row || task.status !== "calling") {
          throw new DeskError("conflict", "The call no longer waits for that answer. Resume the task with the fact.");
        }
        const answer = keys.seal(value ?? "", row.public_key);
        await entry.db.updateTable("questions").set({ answer }).where("id", "=", row.id).execute();
        if (value === undefined) return;
        const fact = { [JSON.parse(row.question).fact]: value };
        const facts = secret ? { facts: {}, secrets: fact } : { facts: fact, secrets: {} };
        await saveTask(entry, task, withFacts(task, facts, keys, row.public_key));
      });
    },

    async supply(id, given) {
      const facts = parsed(factsInput, given);
      await ledger.write(async (entry) => {
        const task = await readTask(entry.db, id);
        if (task.status !== "needs_info") throw new DeskError("conflict", "The task is not waiting for a fact.");
        const supplied = withFacts(task, facts, keys, await recipientFor(entry, task.agent, task.publicKey));
        const missing = task.progress.missing.filter(
          (name) => !Object.hasOwn({ ...facts.facts, ...facts.secrets }, name),
        );
        await saveTask(entry, task, { ...supplied, ...holdFor({ ...task, ...supplied }, { form: null, missing }) });
      });
    },

    async resume(id, given = {}) {
      const facts = parsed(factsInput, given);
      await ledger.write(async (entry) => {
        const task = await readTask(entry.db, id);
        if (FINAL.includes(task.status))
          throw new DeskError("conflict", `The task has ended as ${task.status}. Make a new one.`);
        const supplied = withFacts(task, facts, keys, await recipientFor(entry, task.agent, task.publicKey));
        if (task.status === "calling") return saveTask(entry, task, supplied);
        const attempts = await readAttempts(entry.db, id);
        if (attempts.some(({ ending }) => !ending))
          throw new DeskError("conflict", "The task's last call is still ending. Try again in a moment.");
        if (callsLeft(task, attempts) === 0)
          throw new DeskError("conflict", `The task has made all ${task.brief.maxCalls} of its calls.`);
        // A task that its briefing held back keeps the time that it was meant for.
        const isHeld = attempts.length === 0 && (task.status === "needs_info" || task.status === "use_form");
        const dueMs = Math.max(entry.nowMs, isHeld && task.brief.notBefore ? Date.parse(task.brief.notBefore) : 0);
        const waiting = because({ ...task, ...supplied }, "waiting", "Resumed.", dueMs);
        const saved = await saveTask(entry, task, { ...supplied, ...waiting });
        if (saved.status === "canceled") throw new DeskError("conflict", "The task's campaign has been canceled.");
        return saved;
      });
      return get(id);
    },

    async cancel(id) {
      await ledger.write(async (entry) => {
        const task = await readTask(entry.db, id);
        if (task.status === "canceled") return;
        if (!isOpen(task.status) && !isResumable(task.status) && !task.ringBackUntilMs)
          throw new DeskError("conflict", `The task has already ended as ${task.status}.`);
        await hangUp(entry, { taskId: id });
        await saveTask(entry, task, because(task, "canceled", "Canceled."));
      });
      return get(id);
    },
  };
}
