import type { Procedure, Said, View } from "#core";
import { asksForTime, isRequest, moveIn, plainWords, READ_BACK, sentences, spokenDigits } from "#language";
import { PHRASES } from "./phrases.ts";
import type { Reply } from "./reply.ts";
import type { Runner } from "./runner.ts";
import { slotsIn } from "./slots.ts";
import { Task } from "./task.ts";

/** In place of a slot's name, when it is a yes that may have been misheard. */
const CONSENT = "?";
const NO_IDEA = /\b(?:(?:don't|do not|can't) (?:know|have|remember)|not sure|no idea|isn't one)\b/;

/** Takes a turn as the answer to a procedure's question or read-back. */
export class Filling {
  constructor(
    private readonly runner: Runner,
    private readonly view: View,
    private readonly reply: Reply,
    private readonly today: string,
  ) {}

  /** Returns how many slots the words name, and how many of those they change. */
  takeSlots(task: Task, said: Said): { named: number; changed: number } {
    const values = [...slotsIn(task, said, this.today)];
    const { asked, progress } = task;
    // A secret is not read out, and a value that the caller gives twice is no longer in doubt.
    const answer = values.find(([slot]) => slot === asked?.slot);
    if (asked && answer) {
      const isDoubtful = said.unsure && answer[1] !== progress.slots[asked.slot] && !task.expectationOf(asked).secret;
      progress.doubt = isDoubtful ? asked.slot : undefined;
    }
    return { named: values.length, changed: values.filter(([slot, value]) => task.set(slot, value)).length };
  }

  allowTime(task: Task): boolean {
    const { asked, progress } = task;
    if (!asked || !asksForTime(this.view.said.text)) return false;
    this.reply.ask(PHRASES.noHurry, progress.waiting === "check" ? READ_BACK : task.expectationOf(asked));
    return true;
  }

  /** "It's from my savings account" resembles a request for a balance, and is a detail of the errand under way. */
  takeStatement(task: Task, resembled: Procedure): boolean {
    const { said } = this.view;
    const valuesFor = (each: Task) => [...slotsIn(each, said, this.today).values()];
    // Only a value that both would take explains the likeness. "Chest pain since Friday" books nothing.
    const theirs = valuesFor(Task.begin(resembled, 0, {}, {}));
    const isDetail = valuesFor(task).some((value) => theirs.includes(value));
    return isDetail && !isRequest(said.text) && this.fill(task, undefined);
  }

  /** Not every address has a postal code that the caller knows, or one of a form that is known here. */
  closeAddress(task: Task, answer: boolean | undefined): boolean {
    const { asked, progress } = task;
    const { text } = this.view.said;
    const hasNoMore =
      (answer === false && !spokenDigits(text)) || moveIn(text) === "leave" || NO_IDEA.test(plainWords(text));
    if (asked?.type !== "address" || !task.lackOf(asked) || !hasNoMore) return false;
    progress.closed = [...(progress.closed ?? []), asked.slot];
    this.runner.run();
    return true;
  }

  /** Returns whether the turn was an answer. */
  fill(task: Task, answer: boolean | undefined): boolean {
    const { progress, step } = task;
    if (progress.waiting === "check" && answer !== undefined) return this.#takeCheck(task, answer);
    const confirming = step && "confirm" in step && progress.waiting !== "nothing" ? step : undefined;
    const { asked } = task;
    const lack = asked && task.lackOf(asked);
    const { named, changed } = this.takeSlots(task, this.view.said);
    if (asked && lack === "code" && named > 0) progress.closed = [...(progress.closed ?? []), asked.slot];
    if (!confirming || changed > 0) {
      if (named > 0) this.runner.run();
      return named > 0;
    }

    if (moveIn(this.view.said.text) === "abandon") return false;
    const words = ` ${plainWords(this.view.said.text)} `;
    const doubted = task.openSlots.filter(({ slot }) => words.includes(` ${plainWords(slot)} `));
    if (progress.waiting === "answer" && answer && this.view.said.unsure && progress.doubt !== CONSENT) {
      progress.doubt = CONSENT;
      this.reply.ask(PHRASES.unsureYes, READ_BACK);
    } else if (progress.waiting === "answer" && answer) {
      if (this.#wasHeard(task.say(confirming.confirm))) task.consent();
      this.runner.run();
    } else if (doubted.length > 0 && (answer === false || progress.waiting === "change")) {
      for (const { slot } of doubted) task.forget(slot);
      this.runner.run();
    } else if (answer !== false) {
      return false;
    } else if (progress.waiting === "change" || /\b(?:don't|do not|keep it|leave it|no thanks?)\b/.test(words)) {
      this.runner.abandon();
    } else {
      progress.waiting = "change";
      this.reply.ask(PHRASES.whatToChange, { kind: "open" });
    }
    return true;
  }

  /** The answer to "I heard 4155. Is that right?". A no may bring the right value with it. */
  #takeCheck(task: Task, isRight: boolean): boolean {
    const { progress, asked } = task;
    const { said } = this.view;
    const mayCorrect = !isRight && asked?.type !== "yes_no" && asked?.type !== "text" && said.keys === "";
    const corrected = mayCorrect && this.takeSlots(task, { ...said, unsure: true }).changed > 0;
    if (!corrected) progress.doubt = undefined;
    if (!isRight && !corrected && asked) task.forget(asked.slot);
    this.runner.run();
    return true;
  }

  /** A yes is consent only to details that the caller heard. The closing question may go unheard. */
  #wasHeard(readBack: string): boolean {
    if (!this.view.interrupted) return true;
    const heard = this.view.entries.findLast((entry) => entry.role === "agent");
    const details = sentences(readBack).slice(0, -1).join(" ") || readBack;
    return heard?.role === "agent" && heard.cut && plainWords(heard.text).includes(plainWords(details));
  }
}
