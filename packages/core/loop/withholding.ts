import { objectionToKeys, objectionToSpeech } from "../errand/vetting.ts";
import type { Proposal } from "../events.ts";
import { groundsOf } from "./grounds.ts";
import { FALLBACK } from "./rules.ts";
import type { Generation, Step } from "./state.ts";

/** A model that has been stopped this often in one reply gives way to the errand's own thinker, or has failed. */
const MAX_WITHHELD = 2;

function objectionTo(step: Step, { thinker }: Generation, proposal: Proposal): string | undefined {
  const { destinations, hasFallback } = step.rules;
  if (proposal.type === "finish" && proposal.outcome === "transferred") {
    const { to = FALLBACK } = proposal.transfer ?? {};
    const isListed = destinations?.has(to) || (to === FALLBACK && hasFallback);
    return isListed ? undefined : "The call cannot be put through to there.";
  }
  const grounds = thinker === "model" && (proposal.type === "speech" || proposal.type === "press") && groundsOf(step);
  if (proposal.type === "speech") return grounds ? objectionToSpeech(proposal.text, grounds) : undefined;
  if (proposal.type !== "press") return undefined;
  if (!step.state.far) return "Keys can be pressed only on an outbound call.";
  return grounds ? objectionToKeys(proposal.keys, grounds) : undefined;
}

/** The gate for what is not a tool: words, keys and transfers. The rest of the round goes too, and another follows. */
export function isWithheld(step: Step, generation: Generation, proposal: Proposal): boolean {
  const { withheld } = generation;
  if (withheld.now) return proposal.type !== "thought" && proposal.type !== "tool_request";
  const reason = objectionTo(step, generation, proposal);
  if (!reason) return false;
  step.effects.push({ type: "withhold", generation: generation.id, reason });
  withheld.now = true;
  generation.continues = true;
  if (++withheld.count < MAX_WITHHELD) return true;
  if (step.state.far) generation.thinker = "errand";
  else generation.phase = "failed";
  return true;
}
