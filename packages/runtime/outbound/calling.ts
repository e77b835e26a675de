import { sleep } from "#core";
import { DeskError, type FactsInput, type Once, type Progress, type TaskInput, type TaskView } from "#dialer";
import type { Phone } from "./phone.ts";
import { type TaskReport, withTranscripts } from "./transcript.ts";

/** A dropped line is tried again within this. Nobody would sit through the wait after a busy one. */
const WORTH_WAITING_MS = 120_000;
const HANG_UP_MS = 10_000;
const LOOK_MS = 100;

/** How the id of a question starts when nobody has been rung yet. */
const BEFORE_THE_CALL = "before-";

export type Question = TaskView["questions"][number];

export interface Following {
  onProgress?(progress: Progress): void;
  /** Answers what the agent was asked and does not know, or will be. Its signal aborts once the call no longer waits. */
  ask?(question: Question, signal: AbortSignal): Promise<string | undefined>;
  /** Cancels the task, and ends its live call. */
  signal?: AbortSignal;
}

/** Makes a task, and has it dialled. */
export async function startCall(phone: Phone, input: Omit<TaskInput, "agent">, once?: Once): Promise<TaskView> {
  await phone.check(input.to, input.from);
  return phone.dial(({ tasks }) =>
    tasks.create({ ...input, agent: phone.agent.name, from: input.from ?? phone.from }, once),
  );
}

/** One of this agent's tasks. Another agent's would be dialled under rules that it was not given. */
export async function ownTask(phone: Phone, id: string): Promise<TaskView> {
  const task = await phone.desk.tasks.get(id);
  if (task.agent === phone.agent.name) return task;
  throw new DeskError("conflict", `Task ${id} belongs to the agent ${task.agent}.`);
}

/** Has a task called again, with any further facts. */
export async function resumeCall(phone: Phone, id: string, facts?: FactsInput): Promise<TaskView> {
  await ownTask(phone, id);
  return phone.dial(({ tasks }) => tasks.resume(id, facts));
}

/** The call may have moved on, or the task ended, a moment before. */
function ignoreConflict(error: unknown): void {
  if (!(error instanceof DeskError && error.kind === "conflict")) throw error;
}

/** A canceled task's call takes a moment to end, and only then is its transcript whole. */
async function lastCallOver({ desk, clock }: Phone, id: string): Promise<void> {
  for (let waitedMs = 0; waitedMs < HANG_UP_MS; waitedMs += LOOK_MS) {
    if ((await clock.job(desk.tasks.get(id))).calls.at(-1)?.result !== null) return;
    await sleep(clock, LOOK_MS);
  }
}

/** Stops a task, and waits for its live call to end. */
export async function cancelCall(phone: Phone, id: string): Promise<TaskView> {
  await ownTask(phone, id);
  await phone.desk.tasks.cancel(id);
  await phone.during(lastCallOver(phone, id));
  return phone.desk.tasks.get(id);
}

async function watch(phone: Phone, id: string, { onProgress, ask, signal }: Following): Promise<void> {
  const { clock } = phone;
  const { tasks } = phone.desk;
  const asking = new Map<string, AbortController>();
  const failed = new AbortController();
  const fail = (error: unknown) => failed.abort(error);
  const cancel = () => void clock.job(tasks.cancel(id)).catch(ignoreConflict).catch(fail);

  async function answer(question: Question, withdrawn: AbortSignal): Promise<void> {
    const value = (await ask?.(question, withdrawn))?.trim() || undefined;
    if (!withdrawn.aborted) await tasks.answer(id, question.id, { value }).catch(ignoreConflict);
  }

  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    for await (const progress of tasks.follow(id, failed.signal)) {
      onProgress?.(progress);
      if (progress.type !== "task") continue;
      const { questions, nextCallAt } = progress.task;
      for (const [asked, withdrawal] of asking) if (!questions.some(({ id }) => id === asked)) withdrawal.abort();
      for (const question of questions.filter(({ id }) => !asking.has(id))) {
        const withdrawal = new AbortController();
        asking.set(question.id, withdrawal);
        // Simulated time stands still while a person types.
        clock.job(answer(question, withdrawal.signal)).catch((error) => withdrawal.signal.aborted || fail(error));
      }
      if (nextCallAt && Date.parse(nextCallAt) - clock.date().getTime() > WORTH_WAITING_MS) return;
    }
    failed.signal.throwIfAborted();
    await lastCallOver(phone, id);
  } finally {
    signal?.removeEventListener("abort", cancel);
    for (const withdrawal of asking.values()) withdrawal.abort();
  }
}

/** Asks the owner for what the company will want, and has the task called once it has all of that. */
async function prepare(phone: Phone, id: string, { ask, signal = new AbortController().signal }: Following) {
  const { status, calls, missing, briefing } = await phone.desk.tasks.get(id);
  if (!ask || status !== "needs_info" || calls.length > 0 || !briefing?.missing.length) return;
  const facts: Record<string, string> = {};
  for (const [index, fact] of missing.entries()) {
    const question = { id: `${BEFORE_THE_CALL}${index}`, fact, asked: `They will ask for the ${fact}.` };
    const value = (await ask(question, signal))?.trim();
    if (signal.aborted) break;
    if (value) facts[fact] = value;
  }
  const isWhole = missing.every((fact) => Object.hasOwn(facts, fact));
  await (isWhole ? resumeCall(phone, id, { facts }) : phone.desk.tasks.supply(id, { facts }));
}

/** Follows a task until it has a result, or waits for a call that is more than two minutes away. */
export async function followCall(phone: Phone, id: string, following: Following = {}): Promise<TaskReport> {
  await prepare(phone, id, following);
  await phone.during(watch(phone, id, following));
  return withTranscripts(await phone.desk.tasks.get(id), phone.store);
}

/** Runs one errand to its result. */
export async function placeCall(
  phone: Phone,
  input: Omit<TaskInput, "agent">,
  options: Following & Once = {},
): Promise<TaskReport> {
  return followCall(phone, (await startCall(phone, input, options)).id, options);
}
