import { codeIn, ERRAND_TOOL, missingFields, namesReference } from "#core";
import { localTime, saysYes } from "#language";
import { answerOther } from "./answers.ts";
import { lastOffer } from "./bargaining.ts";
import { fieldsIn, fieldsOf } from "./fields.ts";
import { natureOf } from "./purpose.ts";
import type { Talk } from "./talk.ts";
import { callsOf, type Move } from "./turn.ts";

const ASK_REFERENCE = "Could I have a confirmation number?";
const ASK_IF_DONE = "Just to be sure, has that been taken care of?";
const MAX_ASKS = 2;

/** Notes the fields that the last turn gave, and a reference that came without its name. */
export function note(talk: Talk): Move | undefined {
  const { turn, asked, said } = talk;
  const { view, errand } = turn;
  const code = asked.endsWith(ASK_REFERENCE) && !namesReference(said) ? codeIn(said) : undefined;
  const references: Record<string, string> =
    code && errand.notes.references.confirmation !== code ? { confirmation: code } : {};
  const today = localTime(view.now, view.call.timezone).date;
  const fields = fieldsIn({ asked, said }, errand, { today, isFinal: talk.hears("completes") });
  const args = { references, fields };
  const isTried = callsOf(view, ERRAND_TOOL.note).some((call) => JSON.stringify(call.args) === JSON.stringify(args));
  return isTried || Object.keys({ ...references, ...fields }).length === 0
    ? undefined
    : { tool: { name: ERRAND_TOOL.note, args } };
}

/** Whether they have shown that what the goal asks for has been done. A case number alone does not. */
function isCarriedOut(talk: Talk): boolean {
  const { accepted, references } = talk.turn.errand.notes;
  const confirms = talk.exchanges.some(
    ({ asked, said }) =>
      (talk.hears("completes", said) || (asked.endsWith(ASK_IF_DONE) && saysYes(said))) && !talk.hears("refuses", said),
  );
  return (
    accepted !== undefined ||
    confirms ||
    Object.keys(references).some((label) => label === "confirmation" || label === "booking")
  );
}

/** The result of something that is to be done is asked for once it has been. */
export function nextQuestion(talk: Talk): string | undefined {
  const { errand } = talk.turn;
  const { accepted, references } = errand.notes;
  if (talk.needsDeal || (natureOf(errand) === "do" && !isCarriedOut(talk))) return undefined;
  const missing = missingFields(errand, errand.notes);
  const fields = fieldsOf(errand);
  const field = fields.find(({ name, question }) => missing.includes(name) && talk.times(question) < MAX_ASKS);
  const hasReference = Object.keys(references).length > 0 || fields.some(({ spec }) => spec.kind === "digits");
  return field?.question ?? (accepted && !hasReference && talk.times(ASK_REFERENCE) === 0 ? ASK_REFERENCE : undefined);
}

function isDone(talk: Talk, isAsking: boolean): boolean {
  const { errand } = talk.turn;
  const nature = natureOf(errand);
  if (talk.needsDeal || nextQuestion(talk) || missingFields(errand, errand.notes).length > 0) return false;
  if (nature === "do" || errand.notes.accepted) return isCarriedOut(talk);
  if (fieldsOf(errand).length > 0) return true;
  if (isAsking || talk.hears("refuses")) return false;
  return (
    nature === "tell" || !talk.hears("stalls") || (saysYes(talk.said) && /\b(?:if|whether)\b|\?$/.test(talk.purpose))
  );
}

/** Asks for what the errand still lacks, or ends it. */
export function pursue(talk: Talk): Move {
  const { turn, asked, said } = talk;
  const { errand } = turn;
  const { accepted } = errand.notes;
  const isAsking = said.endsWith("?") && !talk.hears("closes") && !talk.hasJustAccepted;
  const isRefused =
    talk.hears("refuses") || ((asked.endsWith("offer?") || asked.endsWith(ASK_IF_DONE)) && talk.hears("saysNo"));
  if (isDone(talk, isAsking)) {
    const told = talk.exchanges.findLast((each) => talk.hears("completes", each.said))?.said ?? said;
    const summary = accepted || fieldsOf(errand).length > 0 ? "" : `They said: ${told}`;
    return { say: "Thank you, that's all I needed. Goodbye.", verdict: { status: "done", summary } };
  }
  if (isAsking && !isRefused) return answerOther(talk);
  const question = nextQuestion(talk);
  if (question && (!isRefused || accepted)) return { say: question };

  const isUnderWay = talk.needsDeal || (natureOf(errand) === "do" && !isCarriedOut(talk));
  const missing = isUnderWay ? [] : missingFields(errand, errand.notes);
  if (!isRefused && missing.length === 0 && !talk.hears("closes")) return {};
  if (!isRefused && isUnderWay && !talk.needsDeal && talk.times(ASK_IF_DONE) === 0) return { say: ASK_IF_DONE };
  const lacks = missing.length > 0 ? ` They did not give: ${missing.join(", ")}.` : "";
  const summary = `They said: ${said}${accepted ? "" : lastOffer(talk)}${lacks}`;
  return {
    say: "I understand. Thank you for your time. Goodbye.",
    verdict: { status: accepted ? "done" : "failed", summary },
  };
}
