import { expectationOf } from "#language";
import type { Decision, Occasion, Proposal, Said } from "../events.ts";
import { tokensIn } from "../usage.ts";
import { FALLBACK } from "./rules.ts";
import { cutSpeech, say } from "./speech.ts";
import type { Generation, Step } from "./state.ts";
import { abandonLookups } from "./tools.ts";
import { isWithheld } from "./withholding.ts";

export function startGeneration(step: Step, occasion: Occasion, said: Said, pending = ""): Generation {
  const { state, rules, nowMs, effects } = step;
  const agrees = said.keys ? said.keys === "1" && !said.text : !said.unsure && rules.replies.isPlainYes(said.text);
  const consent = state.consent?.heard && agrees ? state.consent : undefined;
  const { far } = state;
  // Machines are answered without a model, until that fails.
  const isRoutine = far && (far.party !== "person" || rules.errand?.holdOnly);
  const driver = occasion === "caller" ? undefined : state.driver;
  const generation: Generation = {
    id: state.nextId++,
    occasion,
    said,
    answered: state.expected,
    startedAtMs: nowMs,
    committed: false,
    thinker: isRoutine ? "errand" : (consent?.thinker ?? driver ?? rules.firstThinker),
    rounds: 0,
    phase: "between",
    continues: false,
    answers: false,
    spoke: false,
    thoughtTokens: 0,
    resultsSeen: 0,
    requests: consent ? [{ ...consent.request, confirmed: true }] : [],
    changedState: false,
    withheld: { count: 0, now: false },
  };
  state.generation = generation;
  effects.push({ type: "generation_start", generation: generation.id, occasion, said, pending });
  return generation;
}

export function commit({ state, effects }: Step, generation: Generation): void {
  generation.committed = true;
  state.owed = undefined;
  state.consent = undefined;
  effects.push({ type: "commit", generation: generation.id });
}

/** Starts a reply that no words of the caller's called for. */
export function speakUp(step: Step, occasion: "silence" | "result"): void {
  commit(step, startGeneration(step, occasion, { text: "", keys: "" }));
}

export function startRound({ state, rules, nowMs, effects }: Step, generation: Generation): void {
  generation.resultsSeen = state.lateResults.count;
  if (++generation.rounds > rules.limits.rounds) {
    generation.phase = "failed";
    return;
  }
  generation.phase = "thinking";
  generation.continues = false;
  generation.answers = false;
  generation.muteSinceMs = nowMs;
  generation.withheld.now = false;
  effects.push({ type: "round_start", generation: generation.id, thinker: generation.thinker });
}

export function onProposal(
  step: Step,
  generation: Generation,
  proposal: Exclude<Proposal, { type: "request" | "first_token" | "usage" }>,
): void {
  if (proposal.type === "thought" || proposal.type === "speech") generation.muteSinceMs = undefined;
  if (isWithheld(step, generation, proposal)) return;
  switch (proposal.type) {
    case "speech":
      generation.answers = true;
      generation.spoke = true;
      generation.question = `${generation.question?.match(/^.*[^.?!]$/s)?.[0] ?? ""} ${proposal.text}`.trim();
      say(step, proposal.text, generation.id, proposal.runsOn);
      break;
    case "forecast":
      generation.wordsDueMs = step.nowMs + proposal.wordsInMs;
      break;
    case "thought":
      generation.thoughtTokens += tokensIn(proposal.text);
      step.state.wastedStarts = 0;
      step.state.hasThought = true;
      break;
    case "wait":
      generation.answers = true;
      break;
    case "tool_request": {
      const { name, args, intent, confirmed } = proposal;
      generation.continues = true;
      generation.requests.push({ name, args, intent, confirmed });
      break;
    }
    case "restart":
      generation.continues = true;
      break;
    case "handover":
      generation.continues = true;
      generation.thinker = proposal.to;
      break;
    case "expect":
      generation.expected = proposal.expected;
      break;
    case "finish":
      generation.answers = true;
      generation.finish = proposal.outcome;
      generation.verdict = proposal.verdict;
      if (proposal.outcome === "transferred") generation.transfer = proposal.transfer ?? { to: FALLBACK };
      break;
    case "press":
      generation.answers = true;
      generation.press = { keys: proposal.keys, option: proposal.option };
      break;
    case "memo":
      break;
  }
}

/** A last round that leaves the caller with nothing, and did not mean to, has failed. */
export function onRoundEnd(generation: Generation, failed: boolean): void {
  if (failed) generation.phase = "failed";
  else if (generation.continues) generation.phase = "between";
  else generation.phase = generation.answers ? "done" : "failed";
  if (generation.phase === "done" && generation.question) generation.expected ??= expectationOf(generation.question);
}

type How = Extract<Decision, { type: "generation_end" }>["how"];

export function endGeneration(step: Step, how: How): void {
  const { state, effects } = step;
  const { generation } = state;
  if (!generation) return;
  effects.push({ type: "generation_end", generation: generation.id, how });
  state.generation = undefined;
  if (generation.committed) state.driver = generation.thinker;
  else if (generation.thinker === "model" && generation.thoughtTokens === 0) state.wastedStarts++;
  // A procedure simply looks again after an interruption. The other thinkers take up the result.
  if (!generation.committed || generation.thinker === "procedures") abandonLookups(step, generation.id);
}

/** Stops all that the agent is thinking and saying. */
export function dropReply(step: Step, how: How = "interrupted"): void {
  endGeneration(step, step.state.generation?.committed ? how : "superseded");
  cutSpeech(step);
}
