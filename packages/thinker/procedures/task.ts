import type { AskStep, Json, Option, Procedure, ProcedureStep, Variables } from "#core";
import {
  type Expectation,
  expectationOf,
  fill,
  type Lack,
  lackOf,
  placeholdersIn,
  type Value,
  type ValueSpec,
  valueAt,
} from "#language";
import { PHRASES } from "./phrases.ts";

/** A procedure under way, as the log keeps it. */
export type Progress = {
  procedure: string;
  /** The generation that began it. */
  id: number;
  /** The step that it has reached. */
  at: number;
  /** Steps before this one have changed something, and are never gone through again. */
  settled: number;
  /** The caller has said yes to a read-back, and nothing has changed since. */
  confirmed: boolean;
  /** Tool results taken so far. */
  runs: number;
  slots: Record<string, Value>;
  results: Record<string, Json>;
  /** A slot whose value may have been misheard. */
  doubt?: string;
  /** Slots that the caller has nothing to add to, though they seem to lack a part. */
  closed?: string[];
  waiting: "nothing" | "answer" | "check" | "change" | "tool";
};

const isAsk = (step: ProcedureStep): step is ProcedureStep & AskStep => "ask" in step;

/** A procedure with its progress: what it knows, and how a changed slot takes it back. */
export class Task {
  constructor(
    readonly procedure: Procedure,
    readonly progress: Progress,
    private readonly vars: Variables,
  ) {}

  static begin(procedure: Procedure, id: number, kept: Record<string, Value>, vars: Variables): Task {
    const task = new Task(
      procedure,
      {
        procedure: procedure.name,
        id,
        at: 0,
        settled: 0,
        confirmed: false,
        runs: 0,
        slots: {},
        results: {},
        waiting: "nothing",
      },
      vars,
    );
    for (const { slot, keep } of task.openSlots) {
      const value = kept[slot];
      if (keep && value !== undefined) task.progress.slots[slot] = value;
    }
    return task;
  }

  get step(): ProcedureStep | undefined {
    return this.procedure.steps[this.progress.at];
  }

  /** The slots that the caller can still fill or correct. */
  get openSlots(): AskStep[] {
    return this.procedure.steps.slice(this.progress.settled).filter(isAsk);
  }

  /** The slot that the caller has just been asked for. */
  get asked(): AskStep | undefined {
    const { step } = this;
    return step && isAsk(step) && ["answer", "check"].includes(this.progress.waiting) ? step : undefined;
  }

  /** Names what the current run step does, so that the gate can tell a repeat from a second errand. */
  get intent(): string {
    return `${this.progress.id}.${this.progress.runs}`;
  }

  get #scope(): Variables {
    return { ...this.vars, ...this.progress.results, ...this.progress.slots };
  }

  applies(step: ProcedureStep): boolean {
    return Object.entries(step.if ?? {}).every(([path, value]) => valueAt(this.#scope, path) === value);
  }

  say(template: string): string {
    return fill(template, this.#scope, (path) => {
      const step = this.procedure.steps.filter(isAsk).find(({ slot }) => slot === path);
      return step && { kind: step.type, past: step.past };
    });
  }

  /** A template that is one placeholder and nothing else passes its value on as it is. */
  argument(template: Json): Json {
    if (Array.isArray(template)) return template.map((item) => this.argument(item));
    if (typeof template === "object" && template !== null) {
      return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, this.argument(item)]));
    }
    if (typeof template !== "string") return template;
    const [only] = /^\{\{[^{}|]*\}\}$/.test(template) ? placeholdersIn(template) : [];
    return only ? (valueAt(this.#scope, only.path) as Json) : fill(template, this.#scope);
  }

  /** The values that a slot is limited to, once they are known. */
  optionsOf(step: AskStep): NonNullable<ValueSpec["options"]> | undefined {
    const listed = step.from ? valueAt(this.#scope, step.from) : step.options;
    if (!Array.isArray(listed)) return undefined;
    return (listed as Option[]).map((option) =>
      typeof option === "object" ? option : { value: String(option), phrases: [] },
    );
  }

  specOf(step: AskStep): ValueSpec {
    const options = step.type === "choice" ? (this.optionsOf(step) ?? []) : undefined;
    const { type: kind, length, past, earliestHour } = step;
    return { kind, length, past, earliestHour, options, label: kind === "text" ? step.slot : undefined };
  }

  /** A type does not say that text is an address, or that digits are a PIN, so that is judged from the question. */
  expectationOf(step: AskStep): Expectation {
    const lack = this.lackOf(step);
    const digitsSoFar = String(this.progress.slots[step.slot]).length;
    if (lack === "digits") return { kind: "digits", length: (step.length ?? 0) - digitsSoFar };
    if (lack === "zip") return expectationOf(PHRASES.rest.zip());
    const implied = expectationOf(step.ask);
    if (step.type === "text" && ["address", "spelling", "email"].includes(implied.kind)) return implied;
    return { ...this.specOf(step), secret: step.secret ?? (step.type === "digits" ? implied.secret : undefined) };
  }

  lackOf(step: AskStep): Lack | undefined {
    const value = this.progress.slots[step.slot];
    if (value === undefined || this.progress.closed?.includes(step.slot)) return undefined;
    return lackOf(String(value), this.specOf(step));
  }

  /** Whether the slot's value needs a read-back of its own, because no later one comes before its first use. */
  needsCheck({ slot }: AskStep): boolean {
    if (this.progress.doubt !== slot) return false;
    const firstUse = this.procedure.steps.slice(this.progress.at + 1).find((step) => {
      const text = "confirm" in step ? step.confirm : "run" in step ? JSON.stringify(step.with ?? {}) : "";
      return this.applies(step) && placeholdersIn(text).some(({ path }) => path === slot);
    });
    return !firstUse || !("confirm" in firstUse);
  }

  /** Returns whether the value is new. If so, all that followed from the old one is gone through again. */
  set(slot: string, value: Value): boolean {
    if (this.progress.slots[slot] === value) return false;
    this.progress.slots[slot] = value;
    this.#rewind((step) => isAsk(step) && step.slot === slot);
    return true;
  }

  /** The slot is asked for again, from a fresh list if a tool supplies its choices. */
  forget(slot: string): void {
    delete this.progress.slots[slot];
    this.progress.closed = this.progress.closed?.filter((name) => name !== slot);
    const source = this.openSlots.find((step) => step.slot === slot)?.from?.split(".")[0];
    this.#rewind((step) => (isAsk(step) && step.slot === slot) || ("run" in step && (step.as ?? step.run) === source));
  }

  consent(): void {
    this.progress.at++;
    this.progress.confirmed = true;
  }

  /** Consent given to a tool that then never ran is asked for again. */
  withdrawConsent(): void {
    const { progress } = this;
    const at = this.procedure.steps.findLastIndex((step, index) => "confirm" in step && index < progress.at);
    if (at >= progress.settled) progress.at = at;
    progress.confirmed = false;
    progress.waiting = "nothing";
  }

  #rewind(isTarget: (step: ProcedureStep) => boolean): void {
    const { progress } = this;
    const at = this.procedure.steps.findIndex((step, index) => index >= progress.settled && isTarget(step));
    if (at >= 0) progress.at = Math.min(progress.at, at);
    progress.confirmed = false;
    progress.waiting = "nothing";
  }
}
