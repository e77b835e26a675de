import { keysOf, keywordsOf, mentions, saySubject } from "#core";
import { plainWords, sentences, spokenDigits, valueAt } from "#language";
import { askOwner, canAsk, canConnect, lacking, openQuestion } from "./owner.ts";
import { factsOf, requestsIn, sayFact } from "./requests.ts";
import type { Talk } from "./talk.ts";
import type { Move } from "./turn.ts";

export const OFFER_OWNER = "Shall I connect you with my client?";
const CANNOT = "I'm sorry, I can't answer that.";
const MAX_CANNOTS = 2;
const CHECKS = /\b(?:right|correct)$|^(?:and |so )?is (?:that|it|the|your)\b/;
/** Questions that ask for a fact without naming it, and a word of that fact's name. */
const IMPLIED: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\bwhy\b/, ["reason"]],
  [/\b(?:what|how much)\b.*\b(?:paying|pay now|currently)\b/, ["current", "paying"]],
  [/\bhow many\b/, ["size", "guest", "people", "quantity"]],
  [/\bwhere\b/, ["address", "location"]],
];

/** Says whether a fact that they read back is right. */
function checkReadBack({ turn: { view, errand }, said }: Talk): string | undefined {
  if (
    !said.endsWith("?") ||
    !sentences(said).some((sentence) => CHECKS.test(plainWords(sentence))) ||
    said.includes("$")
  )
    return undefined;
  const facts = factsOf(view, errand);
  const digits = spokenDigits(said.replace(/SECRET\d+/g, ""));
  const isSaid = ([, value]: [string, string]) =>
    ` ${plainWords(said)} `.includes(` ${plainWords(value)} `) || (digits !== "" && keysOf(value) === digits);
  const named = facts.find(([name, value]) => mentions(said, name) && digits !== "" && /^[\d -]+$/.test(value));
  if (named && !isSaid(named)) return `No, it is ${sayFact(named[1])}.`;
  return facts.some(isSaid) ? "Yes, that's right." : undefined;
}

/** Answers what they ask for from the facts, or with what the owner has said since. */
export async function answer(talk: Talk): Promise<Move | undefined> {
  const { turn } = talk;
  const { view, errand, likeness } = turn;
  // The owner's answer may come after a "take your time".
  const open = openQuestion(turn);
  const [fact, asked] = [valueAt(open?.args, "fact"), String(valueAt(open?.args, "asked") ?? "")];
  if (open && fact === asked.slice(0, 100)) {
    if (!open.result) return {};
    return open.result.status === "ok" ? { say: `My client says: ${open.result.value}` } : admitIgnorance(talk, asked);
  }
  const checked = checkReadBack(talk);
  if (checked) return { say: checked };
  const requests = await requestsIn(`${asked} ${talk.said}`.trim(), view, errand, likeness);
  const lacked = requests.filter(({ value }) => value === undefined);
  if (lacked.length > 0) return lacking(turn, lacked, true);
  const answers = requests.map(
    ({ subject, value = "" }) =>
      `The ${saySubject(subject)} ${subject.startsWith("last four") ? "are" : "is"} ${sayFact(value)}.`,
  );
  return answers.length > 0 ? { say: talk.opening(answers.join(" ")) } : undefined;
}

function admitIgnorance(talk: Talk, question: string): Move {
  if (talk.times(CANNOT) < MAX_CANNOTS) return { say: canConnect(talk.turn) ? `${CANNOT} ${OFFER_OWNER}` : CANNOT };
  const verdict = { status: "needs_info" as const, summary: `They asked: ${question}`, missing: [question] };
  return { say: `${CANNOT} I'll check with my client and call back. Goodbye.`, verdict };
}

/** A question that names no fact goes to the owner as it was put. */
export function answerOther(talk: Talk): Move {
  const { turn, said } = talk;
  const words = IMPLIED.find(([pattern]) => pattern.test(plainWords(said)))?.[1] ?? [];
  const [name, value] =
    Object.entries(turn.errand.facts).find(([name]) => keywordsOf(name).some((word) => words.includes(word))) ?? [];
  if (name && value) return { say: `The ${plainWords(name)} is ${sayFact(value)}.` };
  return canAsk(turn)
    ? { say: "Let me ask my client.", tool: askOwner({ subject: said, asked: said }) }
    : admitIgnorance(talk, said);
}
