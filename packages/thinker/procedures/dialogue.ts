import type { Procedure, View } from "#core";
import {
  asksForInformation,
  comparableWords,
  findValues,
  isBackchannel,
  isFunctionWord,
  isRequest,
  localTime,
  moveIn,
  progressOf,
  sayList,
  signsOff,
  spokenDigits,
  valueFromKeys,
} from "#language";
import { Filling } from "./filling.ts";
import { PHRASES } from "./phrases.ts";
import type { Memo, Reply } from "./reply.ts";
import { type Repertoire, Runner } from "./runner.ts";
import { Task } from "./task.ts";
import type { Trigger } from "./triggers.ts";

const MAX_MISSES = 3;
const LEAD_IN = /^(?:yes|yeah|okay|it'?s|that'?s)$/;
const MAX_EARLIER_CHARACTERS = 500;

/** Works out what one turn means for the procedures, and replies to it. */
export class Dialogue {
  readonly #runner: Runner;
  readonly #filling: Filling;
  readonly #today: string;

  constructor(
    private readonly repertoire: Repertoire,
    private readonly view: View,
    private readonly reply: Reply,
  ) {
    this.#runner = new Runner(repertoire, view, reply);
    this.#today = localTime(view.now, view.call.timezone).date;
    this.#filling = new Filling(this.#runner, view, reply, this.#today);
  }

  async respond(findTrigger: (text: string) => Promise<Trigger | undefined>, signal: AbortSignal): Promise<void> {
    const { view } = this;
    const { memo } = this.reply;
    if (this.#runner.resumeAfterTool()) return;
    if (view.occasion === "result") {
      this.reply.close({ type: "wait" });
      return;
    }
    const { misses, pending } = memo;
    memo.misses = 0;
    memo.pending = "nothing";
    // What the model has changed meanwhile may be the very thing that a paused procedure was about to do.
    if (pending === "away" && this.#changeCount() !== memo.changesAtHandover) memo.tasks = [];

    const named = view.after?.type === "handover" ? view.after.procedure : undefined;
    const handedBack = this.repertoire.procedures.find(({ name }) => name === named);
    if (handedBack) {
      this.#takeBack(handedBack);
      return;
    }
    const trigger = await findTrigger(view.said.text);
    if (pending === "away") {
      if (trigger?.sure) this.#takeBack(trigger.procedure);
      else this.#handOver();
      return;
    }
    // A question would otherwise fill a slot that takes any words, or start a procedure that it only resembles.
    const isQuestion = !trigger?.sure && asksForInformation(view.said.text);
    if (isQuestion && (await this.#answerFromDocuments(signal))) return;
    if (this.#understand(trigger, pending, misses)) return;
    if (!isQuestion && !this.#runner.task && (await this.#answerFromDocuments(signal))) return;
    memo.pending = pending;
    this.#miss(misses + 1, isQuestion);
  }

  /** A language model has the documents too, and words a better answer. */
  async #answerFromDocuments(signal: AbortSignal): Promise<boolean> {
    const { repertoire, view } = this;
    const answer = !repertoire.hasModel && view.said.text && (await repertoire.lookUp?.(view.said.text, view, signal));
    if (!answer) return false;
    this.reply.think(`From ${answer.source}`);
    this.reply.say(answer.text);
    if (this.#runner.task) this.reply.say(PHRASES.resumed);
    this.#runner.run();
    return true;
  }

  #changeCount(): number {
    return this.view.entries.filter((entry) => entry.role === "tool" && entry.changes).length;
  }

  /** The model's last question may have been anything, so a yes here is no consent, and the question is put again. */
  #takeBack(procedure: Procedure): void {
    const { task } = this.#runner;
    if (task?.procedure !== procedure) {
      this.#begin(procedure);
      return;
    }
    task.progress.waiting = "nothing";
    this.#filling.takeSlots(task, this.view.said);
    this.#runner.run();
  }

  #understand(trigger: Trigger | undefined, pending: Memo["pending"], misses: number): boolean {
    const { task } = this.#runner;
    const { said } = this.view;
    const answer = this.#yesOrNo();
    const move =
      said.keys === "0" && !["number", "digits"].includes(task?.asked?.type ?? "") ? "person" : moveIn(said.text);
    const other = trigger?.procedure === task?.procedure ? undefined : trigger;
    // "Yes, that's it" agrees with a read-back, and "I changed my mind, Friday" corrects one.
    const answersFirst = move === undefined || move === "abandon" || (move === "leave" && answer === true);
    // On a phone line "five" is often heard as "bye".
    const mayBeMisheard =
      task?.asked !== undefined && misses === 0 && (!said.text.trim().includes(" ") || spokenDigits(said.text) !== "");

    if (move === "person" || (pending === "person" && answer)) this.#runner.transfer();
    else if (this.#echoesLastErrand()) this.#reassure();
    else if (task && this.#filling.allowTime(task)) return true;
    else if (task && other?.sure && this.#filling.takeStatement(task, other.procedure)) return true;
    else if (task?.asked?.type === "text" && trigger?.sure && !other && isRequest(said.text)) this.#resume();
    else if (other?.sure) this.#begin(other.procedure);
    else if (pending === "person" && answer === false) this.#resume();
    else if (task && this.#filling.closeAddress(task, answer)) return true;
    else if (task && answersFirst && !(move && task.asked) && this.#filling.fill(task, answer)) return true;
    else if (move === "repeat" || (!said.text && !said.keys)) this.#repeat(pending);
    else if (move === "leave" && !mayBeMisheard) this.#leave();
    else if (move === "abandon") this.#runner.abandon();
    else if (other) this.#begin(other.procedure);
    else if (task) return false;
    else return this.#smallTalk(pending === "more", answer);
    return true;
  }

  /** Callers say their details once more to be sure. Only details with no other word count, and never a request. */
  #echoesLastErrand(): boolean {
    const { done } = this.reply.memo;
    const procedure = this.repertoire.procedures.find(({ name }) => name === done?.procedure);
    if (!done || !procedure || this.#runner.task) return false;
    const task = new Task(procedure, done, {});
    const slots = Object.keys(done.slots);
    const details = new Set(comparableWords(task.say(slots.map((slot) => `{{${slot}}}`).join(", "))));
    const words = comparableWords(this.view.said.text).filter((word) => !isFunctionWord(word) && !slots.includes(word));
    return words.some((word) => details.has(word)) && words.every((word) => details.has(word) || LEAD_IN.test(word));
  }

  #reassure(): void {
    this.reply.memo.done = undefined;
    this.reply.say(PHRASES.alreadyDone);
    this.#runner.run();
  }

  #yesOrNo(): boolean | undefined {
    const { text, keys } = this.view.said;
    const context = { today: this.#today, asked: true };
    const spec = { kind: "yes_no" } as const;
    const value = keys ? valueFromKeys(keys, spec, context) : findValues(text, spec, context)[0]?.value;
    return typeof value === "boolean" ? value : undefined;
  }

  #begin(procedure: Procedure): void {
    const { memo } = this.reply;
    const task = this.#runner.begin(procedure);
    for (const text of [memo.earlier, this.view.said.text]) this.#filling.takeSlots(task, { text, keys: "" });
    memo.earlier = "";
    this.#runner.run();
  }

  #smallTalk(askedForMore: boolean, answer: boolean | undefined): boolean {
    const { text } = this.view.said;
    if (askedForMore && (answer === false || signsOff(text))) {
      this.#leave();
      return true;
    }
    this.#keepWords();
    const isOpening = text !== "" && (isBackchannel(text) || progressOf(text, { kind: "open" }) === "opening");
    if (!isOpening && !(this.view.said.keys && answer)) return false;
    this.reply.ask(PHRASES.invitation, { kind: "open" });
    return true;
  }

  #repeat(pending: Memo["pending"]): void {
    const { memo } = this.reply;
    if (this.#runner.task || !memo.lastReply) {
      this.#resume();
      return;
    }
    memo.pending = pending;
    this.reply.say(memo.lastReply);
  }

  #resume(): void {
    if (this.#runner.task) this.#runner.run();
    else this.reply.ask(PHRASES.invitation, { kind: "open" });
  }

  #leave(words: string = PHRASES.goodbye): void {
    this.reply.memo.tasks = [];
    this.reply.say(words);
    this.reply.close({ type: "finish", outcome: "completed" });
  }

  #handOver(): void {
    const { memo } = this.reply;
    memo.pending = "away";
    memo.changesAtHandover = this.#changeCount();
    this.#keepWords();
    this.reply.close({ type: "handover", to: "model" });
  }

  #keepWords(): void {
    const { memo } = this.reply;
    if (!memo.earlier.endsWith(this.view.said.text)) {
      memo.earlier = `${memo.earlier} ${this.view.said.text}`.slice(-MAX_EARLIER_CHARACTERS);
    }
  }

  #miss(misses: number, isQuestion: boolean): void {
    const { reply, repertoire } = this;
    const { memo } = reply;
    memo.misses = misses;
    if (repertoire.hasModel) {
      this.#handOver();
    } else if (this.view.interrupted && misses === 1 && memo.pending === "more") {
      // The caller talked over the outcome of their errand, and has yet to hear it.
      reply.say(memo.lastReply);
    } else if (misses >= MAX_MISSES && repertoire.hasFallback) {
      memo.pending = "person";
      reply.ask(PHRASES.offerPerson, { kind: "yes_no" });
    } else if (misses > MAX_MISSES) {
      this.#leave(PHRASES.giveUp);
    } else if (this.#runner.task) {
      memo.pending = "nothing";
      reply.say(isQuestion ? PHRASES.unknown : PHRASES.missed);
      this.#runner.run();
    } else if (misses === 1 && memo.pending === "more") {
      reply.say(isQuestion ? PHRASES.unknown : PHRASES.missed);
      this.#runner.run();
    } else {
      const offers = repertoire.procedures.flatMap(({ offer }) => offer ?? []);
      memo.pending = "nothing";
      reply.say(isQuestion ? PHRASES.unknown : offers.length > 0 ? PHRASES.missed : PHRASES.cannot);
      const listed = offers.length > 0 && (misses > 1 || offers.length <= 4);
      reply.ask(listed ? PHRASES.offers(sayList(offers, "or")) : PHRASES.invitation, { kind: "open" });
    }
  }
}
