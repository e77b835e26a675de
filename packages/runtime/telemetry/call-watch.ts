import { type CallEvent, type CallUsage, type ToolResult, usageOf, type Waterfall, waterfallOf } from "#core";

type Of<Type> = Extract<CallEvent, { type: Type }>;

/** Times count from the start of the call. */
export interface ToolRun {
  name: string;
  generation: number;
  readOnly: boolean;
  /** A look-up for words that then changed is `dropped`. */
  status: ToolResult["status"] | "dropped";
  fromMs: number;
  toMs: number;
}

/** What is told of one call. None of it holds a word that was said, a tool's data or the text of an error. */
export interface CallObserver {
  /** The turns and the runs of tools that have ended since it was last told. */
  progress(turns: readonly Waterfall[], runs: readonly ToolRun[]): void;
  fault(part: Of<"fault">["part"] | "thinker" | "model_fallback", atMs: number): void;
  end(event: Of<"call_end">, usage: CallUsage): void;
}

export type Observe = (call: { id: string; agent: string; direction: "inbound" | "outbound" }) => CallObserver;

/** Follows one call's log. It keeps little more than the present turn, so a long call costs no more than a short one. */
export class CallWatch {
  #recent: CallEvent[] = [];
  readonly #usage: CallEvent[] = [];
  readonly #running = new Map<number, Of<"tool_start">>();
  readonly #runs: ToolRun[] = [];
  /** The generation that ended last. Look-ups that it leaves are abandoned in the same step. */
  #givenUp: number | undefined;

  constructor(private readonly observers: readonly CallObserver[]) {}

  read(event: CallEvent): void {
    this.#recent.push(event);
    switch (event.type) {
      case "usage":
        this.#usage.push(event);
        break;
      case "tool_start":
        this.#running.set(event.run, event);
        break;
      case "tool_result":
      case "tool_abandon":
        this.#endRun(event);
        break;
      case "fault":
        this.#fault(event.part, event);
        break;
      case "restart":
        if (event.reason === "fallback") this.#fault("model_fallback", event);
        break;
      case "generation_end":
        this.#givenUp = event.generation;
        if (event.how === "failed") this.#fault("thinker", event);
        if (event.how === "finished") this.#report();
        break;
      case "call_end":
        this.#report();
        for (const observer of this.observers) observer.end(event, usageOf(this.#usage));
        break;
      default:
    }
  }

  #fault(part: Parameters<CallObserver["fault"]>[0], { atMs }: CallEvent): void {
    for (const observer of this.observers) observer.fault(part, atMs);
  }

  #endRun({ type, run, result, atMs }: Of<"tool_result" | "tool_abandon">): void {
    const start = this.#running.get(run);
    if (!start) return;
    this.#running.delete(run);
    const { name, generation, readOnly } = start;
    const isDropped = type === "tool_abandon" && readOnly && generation === this.#givenUp;
    const status = isDropped ? "dropped" : result.status;
    this.#runs.push({ name, generation, readOnly, status, fromMs: start.atMs, toMs: atMs });
  }

  /** Once a reply has been heard to its end, nothing more can be learned about the turns before it. */
  #report(): void {
    const turns = waterfallOf(this.#recent);
    // The caller may have begun the next turn already.
    this.#recent = this.#recent.slice(this.#recent.findLastIndex(({ type }) => type === "turn") + 1);
    const runs = this.#runs.splice(0);
    for (const observer of this.observers) observer.progress(turns, runs);
  }
}
