import { causeOf } from "../cause.ts";
import type { ChatRequest } from "../chat-port.ts";
import { runErrandTool } from "../errand/run-tool.ts";
import { errandTools } from "../errand/tools.ts";
import type { Decision, ToolResult } from "../events.ts";
import { changeFrom } from "../requests.ts";
import { viewOf } from "../view.ts";
import type { Session } from "./parts.ts";

/** Does the work that the loop may yet call off: rounds of thinking, and runs of tools. */
export class Workshop {
  /** Generations and tool runs at work, by id. */
  readonly #work = new Map<number, AbortController>();
  #lastRequest: ChatRequest | undefined;

  constructor(private readonly session: Session) {}

  abort(id: number): void {
    this.#work.get(id)?.abort();
    this.#work.delete(id);
  }

  async think({ generation, thinker: name }: Extract<Decision, { type: "round_start" }>): Promise<void> {
    const { thinkers, info, log, clock, rules, dispatch } = this.session;
    const signal = this.#begin(generation);
    let error: string | undefined;
    try {
      const thinker = thinkers[name];
      if (!thinker) throw new Error(`This agent has no ${name} to think with.`);
      const view = viewOf(info, log, generation, clock.date(), [...(rules.destinations?.keys() ?? [])]);
      for await (const proposal of thinker.respond(view, signal)) {
        // An abandoned request was still sent, and what it used is still paid for.
        if (proposal.type === "request") {
          const { type, round } = proposal;
          dispatch({ type, generation, round, ...changeFrom(this.#lastRequest, proposal) });
          this.#lastRequest = proposal;
        } else if (!signal.aborted || proposal.type === "usage") {
          dispatch({ ...proposal, generation });
        }
      }
    } catch (thrown) {
      error = causeOf(thrown);
    }
    if (!signal.aborted) dispatch({ type: "round_end", generation, error });
  }

  async runTool({ run, name, args, readOnly, verified }: Extract<Decision, { type: "tool_start" }>): Promise<void> {
    const { tools, info, rules, clock, sink, vault, assignment, dispatch } = this.session;
    const signal = this.#begin(run);
    let result: ToolResult;
    try {
      // A change that a crash could erase from the record is not made.
      if (!readOnly) await clock.job(sink.flush());
      signal.throwIfAborted();
      const context = { idempotencyKey: `${info.callId}-${run}`, verified, signal };
      const owner = rules.errand && errandTools(rules.errand).has(name) && assignment?.owner;
      result = owner
        ? await runErrandTool({ name, args }, { owner, vault }, signal)
        : await tools.run({ name, args: vault.reveal(args) }, context);
    } catch (thrown) {
      result = { status: "failed", error: causeOf(thrown) };
    }
    this.#work.delete(run);
    result = vault.conceal(result);
    // A tool that fails because it was told to stop says nothing about whether it took effect.
    if (!signal.aborted || (!readOnly && result.status === "ok")) dispatch({ type: "tool_result", run, result });
  }

  #begin(id: number): AbortSignal {
    this.abort(id);
    const controller = new AbortController();
    this.#work.set(id, controller);
    return controller.signal;
  }
}
