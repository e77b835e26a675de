import type { Proposal, View } from "#core";
import { ClauseSplitter, type Expectation, type Value } from "#language";
import type { Progress } from "./task.ts";

/** All that procedures remember between turns. */
export type Memo = {
  /** The last one is current. Those before it wait for a side question to be answered. */
  tasks: Progress[];
  kept: Record<string, Value>;
  /** Words that began no procedure, such as an introduction, and may fill slots of the next. */
  earlier: string;
  /** Turns in a row that were not understood. */
  misses: number;
  /** A question outside any procedure that awaits its answer, or `away` while the model has the call. */
  pending: "nothing" | "more" | "person" | "away";
  lastReply: string;
  /** The procedure that has just changed something. */
  done?: Progress;
  /** How many state-changing tools had run when the model was last handed the call. */
  changesAtHandover: number;
};

function freshMemo(): Memo {
  return { tasks: [], kept: {}, earlier: "", misses: 0, pending: "nothing", lastReply: "", changesAtHandover: 0 };
}

/** One round's proposals, as they are put together. */
export class Reply {
  readonly memo: Memo;
  expected: Expectation | undefined;
  readonly #lines: string[] = [];
  #thought: string | undefined;
  #last: Proposal | undefined;

  constructor(private readonly view: View) {
    this.memo = view.memo ? structuredClone(view.memo as Memo) : freshMemo();
  }

  think(thought: string): void {
    this.#thought = thought;
  }

  say(line: string): void {
    this.#lines.push(line);
  }

  ask(question: string, expected: Expectation): void {
    this.say(question);
    this.expected = expected;
  }

  /** Ends the round with a tool request, a hand-over or the end of the call. */
  close(proposal: Proposal): void {
    this.#last = proposal;
  }

  *proposals(): Iterable<Proposal> {
    const text = this.#lines.join(" ");
    this.memo.lastReply = this.view.round > 1 ? `${this.memo.lastReply} ${text}`.trim() : text;
    yield { type: "memo", memo: this.memo };
    if (this.#thought) yield { type: "thought", text: this.#thought, done: true };
    if (this.expected) yield { type: "expect", expected: this.expected };
    const splitter = new ClauseSplitter();
    for (const clause of [...splitter.push(text), ...splitter.flush()]) yield { type: "speech", text: clause };
    if (this.#last) yield this.#last;
  }
}

/** The procedure that waits while the model has the call, if one does. */
export function pausedProcedure({ memo }: View): string | undefined {
  const { tasks, pending } = (memo as Memo | undefined) ?? freshMemo();
  return pending === "away" ? tasks.at(-1)?.procedure : undefined;
}
