import { z } from "zod";
import { SECRET_PLACEHOLDER } from "#language";
import type { Errand } from "../errand.ts";
import type { ToolRequest } from "../events.ts";
import type { CallRules, ToolPolicy } from "../loop/rules.ts";
import { keywordsOf } from "./facts.ts";
import { ERRAND_TOOL, errandTools } from "./tools.ts";
import { digitsOf } from "./vetting.ts";

const IDENTIFYING = ["number", "birth", "address", "account", "card", "policy", "member", "zip", "email"];

export function introductionOf({ onBehalfOf }: Errand): string {
  return `Hello, I'm an AI assistant calling on behalf of ${onBehalfOf}.`;
}

/** Anyone may hear a message, so one that holds a secret or an identifying fact gives way to the plain one. */
export function voicemailOf({ voicemail, facts }: Errand): string | undefined {
  if (voicemail === false) return undefined;
  const isPrivate = (text: string) =>
    text.search(SECRET_PLACEHOLDER) >= 0 ||
    Object.entries(facts).some(([name, value]) => {
      const words = keywordsOf(name);
      return value && text.includes(value) && words.some((word) => IDENTIFYING.includes(word));
    });
  return voicemail && !isPrivate(voicemail) ? voicemail : "Sorry to have missed you. We may try again later. Goodbye.";
}

/** An agent's rules, as they are for a call that it places. */
export function withErrand(
  rules: CallRules,
  errand: Errand,
  agent: { hasModel: boolean; instructions: string },
): CallRules {
  const policyOf = (request: ToolRequest): ToolPolicy => {
    const tool = errandTools(errand).get(request.name);
    if (!tool) return rules.policyOf(request);
    const { error } = tool.schema.safeParse(request.args);
    const asks = request.name === ERRAND_TOOL.askOwner;
    return {
      readOnly: asks,
      error: error && `Wrong arguments. ${z.prettifyError(error)}`,
      ...(asks && { waitsForTurn: true, limitMs: rules.limits.ownerMs }),
    };
  };
  return {
    ...rules,
    errand,
    knownDigits: digitsOf(agent.instructions),
    firstThinker: agent.hasModel ? "model" : "errand",
    policyOf,
    hasFallback: false,
    // A representative who is typing falls silent for longer than a caller does.
    limits: { ...rules.limits, idleMs: 2 * rules.limits.idleMs },
    phrases: {
      ...rules.phrases,
      invitation: "Are you still there?",
      apology: "Sorry, I can't go on with this call. Goodbye.",
    },
  };
}
