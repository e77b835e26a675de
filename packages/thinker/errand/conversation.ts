import { asksToWait, handsOn, keywordsOf, LINE_TOOL } from "#core";
import { moveIn, plainWords, saysYes } from "#language";
import { answer, OFFER_OWNER } from "./answers.ts";
import { bargain } from "./bargaining.ts";
import { asksForCallBack, callBackTime } from "./call-back.ts";
import { connect, leaveForFacts } from "./owner.ts";
import { nextQuestion, note, pursue } from "./progress.ts";
import { topicOf } from "./purpose.ts";
import { Talk } from "./talk.ts";
import type { Move, Turn } from "./turn.ts";

const GO_ON_ALONE = "Can we go on without them?";

function afterTransfer({ view, errand }: Turn): Move | undefined {
  const last = view.entries.at(-1);
  if (last?.role !== "tool" || last.name !== LINE_TOOL.transfer) return undefined;
  return { say: `I'm sorry, ${errand.onBehalfOf} didn't answer. ${GO_ON_ALONE}` };
}

function wantsOwner(talk: Talk): boolean {
  const { turn, asked, said } = talk;
  const [firstName] = plainWords(turn.errand.onBehalfOf).split(" ");
  const namesOwner =
    /\b(?:to|can i|may i|could i) (?:speak|talk) (?:to|with) (\S+)/.exec(plainWords(said))?.[1] === firstName;
  const agrees =
    (asked.endsWith(OFFER_OWNER) && saysYes(said)) || (asked.endsWith(GO_ON_ALONE) && talk.hears("saysNo"));
  return namesOwner || agrees || talk.hears("wantsHolder");
}

function leave(talk: Talk): Move | undefined {
  const { turn, said } = talk;
  if (wantsOwner(talk)) return connect(turn);
  if (talk.hears("wrongNumber"))
    return {
      say: "I'm sorry to have troubled you. Goodbye.",
      verdict: { status: "failed", summary: "It was a wrong number." },
    };
  if (!asksForCallBack(said) || turn.errand.notes.accepted) return undefined;
  const callBackAt = callBackTime(said, turn.view);
  return {
    say: "Of course. Thank you, and goodbye.",
    verdict: { status: "call_back", summary: `They said: ${said}`, callBackAt },
  };
}

/** A farewell over the agent's own changes nothing. A last offer or question does. */
function part(talk: Talk): Move | undefined {
  const { turn, said } = talk;
  const { verdict } = turn.errand;
  const reopens =
    /\b(?:wait|hold on|before you go|actually)\b|\$/i.test(said) || (said.endsWith("?") && !talk.hears("closes"));
  return verdict && !reopens ? { say: "Goodbye.", verdict } : undefined;
}

/** The small moves of any call. */
function oblige(talk: Talk): Move | undefined {
  const { turn, asked, said } = talk;
  const { errand } = turn;
  const identity = `I'm an AI assistant, calling for ${errand.onBehalfOf}.`;
  const waits = handsOn(said) || (asksToWait(said) && !talk.hears("completes"));
  if (talk.hasJustAccepted) return undefined;
  if (talk.hears("asksIfHuman")) return { say: talk.opening(identity) };
  if (talk.opening() && !waits) return { say: talk.opening(nextQuestion(talk)) };
  if (talk.hears("asksWho")) return { say: identity };
  if (moveIn(said) === "repeat" && asked) return { say: asked };
  if (talk.hears("checksPresence")) return { say: "Yes, I'm here." };
  if (waits) return { say: "Of course." };
  if (talk.hears("asksBudget")) return { say: "What is the best that you can offer?" };
  if (talk.hears("asksPurpose") && !talk.hears("closes")) return { say: talk.purpose };
  // It says yes only to the very thing that the goal asks for.
  const [verb = ""] = keywordsOf(topicOf(errand));
  const isGoal =
    keywordsOf(said).slice(-3).includes(verb) && !talk.needsDeal && !/\b(?:why|what|when|how|which)\b/i.test(said);
  return talk.hears("offersToLook") || (talk.hears("asksToProceed") && isGoal) ? { say: "Yes, please." } : undefined;
}

/** One round of a reply to a person. Each step gives a move if the turn calls for one of its kind. */
export async function converse(turn: Turn): Promise<Move> {
  if (turn.errand.holdOnly) return connect(turn);
  const talk = new Talk(turn);
  return (
    afterTransfer(turn) ??
    note(talk) ??
    part(talk) ??
    (await leaveForFacts(talk)) ??
    leave(talk) ??
    (await answer(talk)) ??
    bargain(talk) ??
    oblige(talk) ??
    pursue(talk)
  );
}
