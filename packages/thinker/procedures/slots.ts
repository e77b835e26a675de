import type { AskStep, Said } from "#core";
import {
  amendedAddress,
  findValues,
  isBackchannel,
  isCorrection,
  isFunctionWord,
  placeholderIn,
  plainWords,
  SECRET_PLACEHOLDER,
  type Value,
  valueFromKeys,
  withPart,
} from "#language";
import type { Task } from "./task.ts";

/** How many words before a value may hold the cue that points to its slot, not counting "my" and the like. */
const CUE_REACH = 2;
/** Fewer digits than this are more likely a stray number than the start of an answer. */
const MIN_FIRST_PART = 3;

type Found = ReturnType<typeof findValues>[number];

function cuedSlot(text: string, found: Found, slots: readonly AskStep[]): AskStep | undefined {
  const before = plainWords(text.slice(Math.max(0, found.start - 80), found.start)).split(" ");
  const cued = (word: string) => slots.find(({ after }) => after?.includes(word));
  const telling = before.filter((word) => cued(word) || !isFunctionWord(word));
  return telling.slice(-CUE_REACH).map(cued).findLast(Boolean);
}

/** Free text ends where the caller names another slot: "City Gas, and the amount is forty dollars". */
function untilOtherSlot(task: Task, step: AskStep, text: string): string {
  const others = task.openSlots.filter((other) => other !== step && other.type !== "text").map(({ slot }) => slot);
  const labels = text.matchAll(/(?:,? and |[,.] |^)(?:the|my) (\w+)(?: of the \w+)? is\b/gi);
  return text.slice(0, [...labels].find(([, noun = ""]) => others.includes(noun.toLowerCase()))?.index);
}

/** An answer to a question that listed choices may name one by its place: "the second one". */
function findAsked(task: Task, step: AskStep, text: string, today: string): Found[] {
  const context = { today, asked: true };
  if (step.type === "text") return findValues(untilOtherSlot(task, step, text), task.specOf(step), context);
  const options = step.type === "choice" ? undefined : task.optionsOf(step);
  const byPlace = options && /\b(?:first|second|third|fourth|last)(?: one)?(?: please)?$/.test(plainWords(text));
  const placed = byPlace && step.type !== "date" ? findValues(text, { kind: "choice", options }, context) : [];
  return placed.length > 0 ? placed : findValues(text, task.specOf(step), context);
}

/** The values found so far in one turn. No stretch of words fills two slots. */
class Finds {
  readonly values = new Map<string, Value>();
  readonly #taken: Found[] = [];

  constructor(
    private readonly task: Task,
    private readonly text: string,
    private readonly today: string,
  ) {}

  takeKeyed(step: AskStep, keys: string): void {
    const options = this.task.optionsOf(step);
    const spec = options && keys.length === 1 ? { kind: "choice" as const, options } : this.task.specOf(step);
    const value = valueFromKeys(keys, spec, { today: this.today, asked: true });
    if (value !== undefined) this.values.set(step.slot, value);
  }

  takeCued(): void {
    const { openSlots } = this.task;
    for (const step of openSlots.filter(({ after }) => after)) {
      const cued = this.#find(step, true).filter((found) => cuedSlot(this.text, found, openSlots) === step);
      this.#take(step, cued);
    }
  }

  takeAsked(step: AskStep): void {
    this.#take(step, findAsked(this.task, step, this.text, this.today));
  }

  /** Details that nobody has asked for, where it is plain which slot they belong to. */
  takeUnasked(correcting: boolean): void {
    const { task, values } = this;
    const { asked } = task;
    const signature = (step: AskStep) => JSON.stringify(task.specOf(step));
    const isEmpty = ({ slot }: AskStep) => task.progress.slots[slot] === undefined && !values.has(slot);
    const followsValue = ({ start }: Found) =>
      this.#taken.some(({ end }) => end <= start && !/\w/.test(this.text.slice(end, start)));
    const unnamed = task.openSlots.filter(({ slot }) => !values.has(slot));
    for (const step of unnamed) {
      const twins = unnamed.filter((other) => signature(other) === signature(step));
      // Details that come before their questions come in the questions' order.
      const isNext = asked && !correcting && !twins.includes(asked) && step === twins.find(isEmpty);
      const hasTwin = twins.some((other) => other.slot !== step.slot) && !isNext;
      const couldBeAnswer =
        step.type === asked?.type && step.type !== "choice" && !correcting && !values.has(asked.slot);
      if (step === asked || hasTwin || couldBeAnswer) continue;
      this.#take(step, this.#find(step, false));
      // In "Friday, six thirty" it is the day before it that shows the number to be a time.
      if (step.type === "time") this.#take(step, this.#find(step, true).filter(followsValue));
    }
  }

  #find(step: AskStep, asked: boolean): Found[] {
    return findValues(this.text, this.task.specOf(step), { today: this.today, asked });
  }

  #take(step: AskStep, candidates: Found[]): void {
    const isFree = ({ start, end }: Found) => this.#taken.every((other) => end <= other.start || start >= other.end);
    const found = candidates.find(isFree);
    if (!found || this.values.has(step.slot)) return;
    this.values.set(step.slot, found.value);
    this.#taken.push(found);
  }
}

/** The slot and its new value, if the turn adds to a value that was given in part, or changes a part of an address. */
function partIn(task: Task, { text, keys }: Said): [string, Value] | undefined {
  const { asked, openSlots } = task;
  const soFar = asked && task.lackOf(asked) ? String(task.progress.slots[asked.slot]) : "";
  if (asked && soFar) {
    const more = withPart(isCorrection(text) && asked.type === "digits" ? "" : soFar, keys || text, task.specOf(asked));
    if (more) return [asked.slot, more];
  }
  const [slot, other] = new Set(openSlots.filter(({ type }) => type === "address").map(({ slot }) => slot));
  if (slot === undefined || other !== undefined || asked?.type === "address") return undefined;
  const old = task.progress.slots[slot];
  const amended = old !== undefined && amendedAddress(String(old), text, false);
  return amended ? [slot, amended] : undefined;
}

/** All the slot values in one turn. */
export function slotsIn(task: Task, said: Said, today: string): Map<string, Value> {
  const { text, keys } = said;
  const { asked } = task;
  const finds = new Finds(task, text, today);
  const { values } = finds;

  // Only the vault knows the digits, and none of the words around a placeholder is a value.
  if (`${text} ${keys}`.search(SECRET_PLACEHOLDER) >= 0) {
    const placeholder = asked?.type === "digits" ? placeholderIn(`${text} ${keys}`, asked.length) : undefined;
    return asked && placeholder ? values.set(asked.slot, placeholder) : values;
  }
  // An "okay" would pass for free text, or for the name of a town.
  if (!keys && (asked?.type === "text" || asked?.type === "address") && isBackchannel(text)) return values;
  const part = partIn(task, said);
  if (part) return values.set(...part);

  if (asked && keys) finds.takeKeyed(asked, keys);
  finds.takeCued();
  // A name or free text would swallow any words, so after "no" or "actually" the other slots choose first.
  const correcting = isCorrection(text);
  const yields = correcting && (asked?.type === "name" || asked?.type === "text");
  if (asked && !yields) finds.takeAsked(asked);
  finds.takeUnasked(correcting);
  if (asked && yields && values.size === 0) finds.takeAsked(asked);

  const isStart = asked && values.size === 0 && !task.expectationOf(asked).secret;
  const start = isStart && withPart("", text, task.specOf(asked));
  return asked && start && start.length >= MIN_FIRST_PART ? values.set(asked.slot, start) : values;
}
