import type { AskStep, Procedure, RunStep, ToolResult, View } from "#core";
import { READ_BACK, sayValue, valueAt } from "#language";
import { PHRASES } from "./phrases.ts";
import type { Reply } from "./reply.ts";
import { Task } from "./task.ts";

export interface Repertoire {
  procedures: readonly Procedure[];
  readOnlyTools: readonly string[];
  hasFallback: boolean;
  hasModel: boolean;
  /** The answer that the agent's documents hold, if they hold one. */
  lookUp?(question: string, view: View, signal: AbortSignal): Promise<{ text: string; source: string } | undefined>;
}

/** Goes through the steps of the current procedure until one needs the caller or a tool. */
export class Runner {
  constructor(
    private readonly repertoire: Repertoire,
    private readonly view: View,
    private readonly reply: Reply,
  ) {}

  get task(): Task | undefined {
    const progress = this.reply.memo.tasks.at(-1);
    const procedure = this.repertoire.procedures.find(({ name }) => name === progress?.procedure);
    return progress && procedure && new Task(procedure, progress, this.view.call.vars);
  }

  /** A procedure that changes nothing is a side question, and the one under way waits for it. */
  begin(procedure: Procedure): Task {
    const { memo } = this.reply;
    const changes = procedure.steps.some((step) => "run" in step && !this.repertoire.readOnlyTools.includes(step.run));
    const task = Task.begin(procedure, this.view.generation, memo.kept, this.view.call.vars);
    memo.done = undefined;
    memo.tasks = [...(changes ? [] : memo.tasks.slice(0, 1)), task.progress];
    return task;
  }

  run(): void {
    const { task, reply } = this;
    if (!task) {
      reply.memo.pending = "more";
      reply.ask(PHRASES.more, { kind: "yes_no" });
      return;
    }
    for (let step = task.step; step; task.progress.at++, step = task.step) {
      if (!task.applies(step)) continue;
      if ("say" in step) {
        reply.say(task.say(step.say));
      } else if ("transfer" in step) {
        this.transfer(task.say(step.transfer), step.to);
        return;
      } else if ("run" in step) {
        task.progress.waiting = "tool";
        const args = task.argument(step.with ?? {});
        reply.close({
          type: "tool_request",
          name: step.run,
          args,
          intent: task.intent,
          confirmed: task.progress.confirmed,
        });
        return;
      } else if ("confirm" in step) {
        task.progress.waiting = "answer";
        reply.ask(task.say(step.confirm), READ_BACK);
        return;
      } else if (!this.#isFilled(task, step)) {
        const lack = task.lackOf(step);
        task.progress.waiting = "answer";
        reply.ask(
          lack ? PHRASES.rest[lack](task.say(`{{${step.slot}}}`)) : task.say(step.ask),
          task.expectationOf(step),
        );
        return;
      } else if (task.needsCheck(step)) {
        task.progress.waiting = "check";
        reply.ask(PHRASES.check(task.say(`{{${step.slot}}}`)), READ_BACK);
        return;
      }
    }
    if (task.progress.settled > 0) reply.memo.done = task.progress;
    this.stop();
  }

  /** Leaves the current procedure, and returns to the one that it interrupted. */
  stop(): void {
    const { memo } = this.reply;
    memo.tasks.pop();
    if (memo.tasks.length > 0) this.reply.say(PHRASES.resumed);
    this.run();
  }

  abandon(): void {
    this.reply.say(PHRASES.dropped);
    this.stop();
  }

  transfer(words: string = PHRASES.transfer, to?: string): void {
    const { reply } = this;
    reply.memo.tasks = [];
    if (to ? this.view.destinations.includes(to) : this.repertoire.hasFallback) {
      reply.say(words);
      reply.close({ type: "finish", outcome: "transferred", transfer: to ? { to } : undefined });
    } else {
      reply.say(PHRASES.nobody);
      this.run();
    }
  }

  /** Carries on from the tool that the procedure was waiting for. Returns false if there is no result to go on. */
  resumeAfterTool(): boolean {
    const { task, view } = this;
    const step = task?.step;
    if (task?.progress.waiting !== "tool" || !step || !("run" in step)) return false;
    const readOnly = this.repertoire.readOnlyTools.includes(step.run);
    const entry = view.entries.findLast((candidate) => candidate.role === "tool" && candidate.intent === task.intent);
    if (entry?.role === "tool" && !entry.result && !readOnly) {
      this.reply.say(PHRASES.stillWorking);
      return true;
    }
    // A look-up from before an interruption may have been abandoned, and is safe to make again.
    const result = entry?.role === "tool" && (view.round > 1 || !readOnly) ? entry.result : undefined;
    if (result) this.#takeResult(task, step, result, readOnly);
    else if (readOnly) task.progress.waiting = "nothing";
    else task.withdrawConsent();
    return result !== undefined;
  }

  #takeResult(task: Task, step: RunStep, result: ToolResult, readOnly: boolean): void {
    const { progress } = task;
    progress.runs++;
    progress.waiting = "nothing";
    if (result.status === "ok") progress.results[step.as ?? step.run] = result.value;
    const status = result.status === "ok" ? (valueAt(result.value, "status") ?? result.value) : result.status;
    const failure = { say: result.status === "failed" ? PHRASES.toolFailed : PHRASES.toolUnknown, stop: true };
    const declared = Object.entries(step.on ?? {}).find(([name]) => name === String(status))?.[1];
    const branch: NonNullable<typeof declared> = declared ?? (result.status === "ok" ? {} : failure);

    const words = branch.say && task.say(branch.say);
    if (branch.transfer) {
      this.transfer(words);
      return;
    }
    if (words) this.reply.say(words);
    if (branch.askAgain) {
      for (const slot of branch.askAgain) task.forget(slot);
    } else if (branch.stop || result.status !== "ok") {
      this.stop();
      return;
    } else {
      progress.at++;
      if (!readOnly) Object.assign(progress, { settled: progress.at, confirmed: false });
    }
    this.run();
  }

  /** A value outside the slot's list is turned down, and asked for again. */
  #isFilled(task: Task, step: AskStep): boolean {
    const value = task.progress.slots[step.slot];
    if (value === undefined || task.lackOf(step)) return false;
    if (task.optionsOf(step)?.every((option) => option.value !== String(value))) {
      this.reply.say(PHRASES.unavailable(sayValue(value, step.type)));
      delete task.progress.slots[step.slot];
      return false;
    }
    if (step.keep) this.reply.memo.kept[step.slot] = value;
    return true;
  }
}
