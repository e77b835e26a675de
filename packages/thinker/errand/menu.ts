import { commits, goesBack, isSameOption, keysOf, type MenuOption, optionsIn } from "#core";
import { plainWords } from "#language";
import { placeAt } from "./menu-place.ts";
import { CLOSE, PLAUSIBLE, ranked } from "./menu-ranking.ts";
import { lacking } from "./owner.ts";
import { topicOf } from "./purpose.ts";
import { type Request, requestsIn, sayFact } from "./requests.ts";
import { barredAfter, isAstray, isOnRoute } from "./route.ts";
import type { Move, Turn } from "./turn.ts";

const ROLES = {
  person:
    /\b(?:representatives?|agent|operator|person|associate|receptionist|front desk|advis[eo]r|someone|customer (?:service|care|support))\b|\bspeak (?:to|with)\b/,
  other:
    /\b(?:all other|any other|anything else|something else|more options|other (?:options|questions|inquiries|matters))\b|^other\b/,
  // Such a step comes before the real menu, whatever the goal.
  onward:
    /\benglish\b|^(?:continue|yes|correct)$|\b(?:this|that)(?: is|'s) (?:correct|right)\b|\b(?:existing|current) (?:customer|member|patient|account)|\balready (?:have|a)\b|\bnot a (?:robot|telemarketer)\b/,
  // These lead nowhere.
  idle: /\b(?:repeat|again|espa[nñ]ol|spanish|french|emergency|call ?back|survey|hang up|end (?:the|this) call|opt out)\b/,
};
const ASK_FOR_PERSON = "Representative.";
const INVITES =
  /\b(?:in a few words|briefly|tell me|how (?:can|may) i help|what (?:can i|are you calling|would you like)|reason for your call)\b/;

const isGeneral = (label: string) => Object.values(ROLES).some((role) => role.test(label));

const pick = ({ keys, words, label }: MenuOption): Move =>
  keys ? { press: { keys, option: label } } : { say: `${words}.` };

function enter({ value = "" }: Request, prompt: string): Move {
  const keys = /^SECRET\d+$/.test(value) ? value : keysOf(value);
  const words = plainWords(prompt);
  if (!keys || !/\b(?:enter|key in|key ?pad)\b/.test(words)) return { say: `${sayFact(value)}.` };
  return { press: { keys: /\b(?:pound|hash)\b/.test(words) ? `${keys}#` : keys } };
}

/** Takes one step through a phone menu. A model, if there is one, gets the steps that are not plain. */
export async function navigate(turn: Turn): Promise<Move> {
  const { view, errand, likeness, hasModel } = turn;
  const prompt = view.said.text || (view.entries.findLast((entry) => entry.role === "caller")?.text ?? "");
  const { way, tried } = placeAt(prompt, errand);
  const barred = await barredAfter(way, turn);
  const all = optionsIn(prompt);
  const open = all.filter(
    ({ keys, words, label }) =>
      !ROLES.idle.test(label) &&
      !commits(label) &&
      !barred.some((each) => isSameOption(each, label)) &&
      !tried.some((choice) => (keys ? choice.keys === keys : plainWords(choice.words ?? "") === words)),
  );
  const withRole = (role: keyof typeof ROLES) => open.find(({ label }) => ROLES[role].test(label));
  const toPerson = withRole("person");
  const back = open.find(({ label }) => goesBack(label));
  const remembered = open.find(({ label }) => isOnRoute(errand, prompt, label, isGeneral(label)));
  if (remembered) return pick(remembered);
  if (back && isAstray(errand, prompt)) return pick(back);

  const [request] = (await requestsIn(prompt, view, errand, likeness)).filter(
    ({ subject }) => !/\bextension\b|^(?:pound|hash|star)\b/.test(subject),
  );
  if (request?.value && tried.length < 2) return enter(request, prompt);
  if (request && !request.value && !toPerson && !INVITES.test(plainWords(prompt))) {
    const skip = open.find(({ label }) => /\b(?:don't|do not) (?:have|know)\b/.test(label));
    return skip ? pick(skip) : lacking(turn, [request], false);
  }

  const ranking = await ranked(open, way, turn);
  const [best] = ranking;
  const onward = withRole("onward");
  if (best && best.score >= CLOSE && !(onward && /\bnew\b/.test(best.option.label))) return pick(best.option);
  if (onward) return pick(onward);
  if (INVITES.test(plainWords(prompt)) && tried.length === 0) return { say: `${topicOf(errand)}.` };
  const asks = all.length > 0 || request !== undefined || prompt.includes("?") || INVITES.test(plainWords(prompt));
  if (!asks) return {};
  if (hasModel && view.round === 1) return { handover: true };
  const option =
    toPerson ??
    (ranking.some(({ score }) => score >= PLAUSIBLE) ? best?.option : undefined) ??
    withRole("other") ??
    back;
  if (option) return pick(option);
  // Most menus reach a person this way, whether they say so or not.
  if (/\b(?:stay|remain) on the line\b/.test(plainWords(prompt))) return {};
  const hasAsked = errand.choices.some(({ words }) => words === ASK_FOR_PERSON);
  if (!all.some(({ keys }) => keys) && !request) return hasAsked && best ? pick(best.option) : { say: ASK_FOR_PERSON };
  const hasTriedZero = errand.choices.some(({ keys }) => keys === "0") || all.some(({ keys }) => keys === "0");
  if (!hasTriedZero) return { press: { keys: "0" } };
  return best
    ? pick(best.option)
    : { verdict: { status: "failed", summary: "No option of the phone menu led to a person." } };
}
