import { type Expectation, expectationOf } from "#language";
import { introductionOf } from "../errand/rules.ts";
import type { Played } from "../events.ts";
import type { FarEnd, Step } from "./state.ts";

const MAX_ASKED_CHARACTERS = 500;

function enqueue({ state, effects }: Step, text: string, generation?: number, runsOn?: string): number {
  const id = state.nextId++;
  state.speech.push({ id, generation, cut: false });
  effects.push({ type: "utterance", utterance: id, text, generation, ...(runsOn && { runsOn }) });
  return id;
}

/** All speech passes here, so nobody but a menu hears a word before the introduction and the notice of recording. */
export function say(step: Step, text: string, generation?: number, runsOn?: string): number {
  const { state } = step;
  const { far } = state;
  const { errand, notice } = step.rules;
  const isOnItsWay = (utterance: unknown) => state.speech.some(({ id, cut }) => id === utterance && !cut);
  if (far && errand && far.party !== "menu" && !far.introduced && !isOnItsWay(far.introduction))
    far.introduction = enqueue(step, `${introductionOf(errand)} ${notice ?? ""}`.trim(), generation);
  if (!far && notice && state.notice !== "heard" && !isOnItsWay(state.notice))
    state.notice = enqueue(step, notice, generation);
  return enqueue(step, text, generation, runsOn);
}

/** Asks a question on the loop's own account. */
export function ask(step: Step, text: string): void {
  say(step, text);
  listenFor(step, expectationOf(text));
}

export function listenFor({ state, effects }: Step, expected: Expectation): void {
  if (JSON.stringify(expected) === JSON.stringify(state.expected)) return;
  state.expected = expected;
  effects.push({ type: "listen", expected });
}

export function cutSpeech({ state, effects }: Step): void {
  if (state.speech.every(({ cut }) => cut)) return;
  for (const utterance of state.speech) utterance.cut = true;
  effects.push({ type: "cut" });
}

export function holdSpeech({ state, effects }: Step, held: boolean): void {
  if (held === state.held) return;
  state.held = held;
  effects.push({ type: "hold", held });
}

function onFarHeard(
  far: FarEnd,
  { utterance, heard, cut }: Extract<Played, { type: "utterance_end" }>,
  nowMs: number,
): void {
  if (utterance === far.introduction) far.introduced = !cut;
  if (utterance === far.message.id) far.message = { ...far.message, id: undefined, left: !cut };
  if (!heard) return;
  far.asked = `${far.asked} ${heard}`.slice(-MAX_ASKED_CHARACTERS);
  if (!cut) far.quietSinceMs = nowMs;
}

export function onPlayed({ state, nowMs }: Step, event: Played): void {
  if (event.type === "utterance_end") {
    state.speech = state.speech.filter(({ id }) => id !== event.utterance);
    if (event.utterance === state.notice && !event.cut) state.notice = "heard";
    if (state.far) onFarHeard(state.far, event, nowMs);
    return;
  }
  const owner = state.speech.find(({ id }) => id === event.utterance)?.generation;
  if (state.generation && state.generation.id === owner) state.generation.firstAudioAtMs ??= nowMs;
}
