import { SECRET_PLACEHOLDER } from "#language";
import type { Errand } from "../errand.ts";
import type { Press } from "../events.ts";
import { keysOf, mentions, spokenName } from "./facts.ts";
import { commits, type MenuOption, optionsIn } from "./menu-options.ts";
import { isHeard, isKey, isSameOption, overlapOf, resembles, termsOf } from "./prompts.ts";
import { requestedIn } from "./requests.ts";
import { CUES, type Cue, type Followed, isOnTrust, type Route, type RouteProgress, type RouteStep } from "./route.ts";
import { type Signs, signsAlong } from "./route-signs.ts";

/** How many terms show that a prompt has ended, or that it goes on. */
const TELLING_TERMS = 3;
/** Two options can differ by one short word. */
const OPTION_SLIPS = 2;

/** An answer is given twice only to words that are plainly the same prompt's. */
const SAME_PROMPT = 0.8;
/** A menu that ignores early answers starts to listen a moment after its last word. The navigator waits longer still. */
const QUIET_MS = { afterKey: 100, afterEnding: 600, otherwise: 1400 };
const PART = /\blast\b/;

export interface RouteAnswer extends Partial<Press> {
  followed: Followed;
  words?: string;
  /** It is due only once the line has been quiet for this long. */
  quietMs?: number;
}

const hasEnded = (heard: string[], all: string[]) =>
  isHeard(all.slice(-TELLING_TERMS), heard.slice(-TELLING_TERMS - 1));

type Moment = Pick<RouteAnswer, "quietMs"> & { cue: Cue };

/** When to answer a prompt that is being heard for the first time, or that has started over. */
function momentIn(text: string, step: RouteStep, signs: Signs, allowed: readonly Cue[]): Moment | undefined {
  const { all, greeting, opening, first, option, upToOption } = signs;
  const heard = termsOf(text);
  const hasOption = resembles(heard, upToOption) && isHeard(option, heard, OPTION_SLIPS);
  // Cut off in the middle of a key, a recogniser guesses it, and often repeats the one before.
  const isRepeated =
    heard.filter((term) => term === step.keys).length > all.filter((term) => term === step.keys).length;
  if (allowed.includes("option") && hasOption && !isRepeated && (!first || isHeard(first, heard)))
    return { cue: "option", quietMs: heard.at(-1) === step.keys ? QUIET_MS.afterKey : undefined };
  if (allowed.includes("opening") && isHeard(opening, heard)) return { cue: "opening" };
  if (allowed.includes("greeting") && isHeard(greeting, heard)) return { cue: "greeting" };
  if (!allowed.includes("end") || !resembles(heard, all) || !hasEnded(heard, all)) return undefined;
  const isOffered = (each: MenuOption) => each.keys === step.keys && isSameOption(each.label, step.option);
  const isUnchanged = first
    ? optionsIn(text).some(isOffered)
    : hasOption || (option.length === 0 && isHeard(all, heard));
  return isUnchanged ? { cue: "end", quietMs: QUIET_MS.afterEnding } : undefined;
}

/** When to answer again, if the words since an answer are the rest of the prompt that it was given to. */
function momentInRest(
  text: string,
  { all, opening, label, option }: Signs,
  allowed: readonly Cue[],
): Moment | undefined {
  const heard = termsOf(text);
  // A "thank you" for the answer has only words of the greeting, too.
  const isTelling = heard.length >= TELLING_TERMS || heard.some(isKey) || heard.at(-1) === all.at(-1);
  // An answer can leave only a scrap of the last option, which is easily misheard.
  const isScrap =
    heard.length <= TELLING_TERMS &&
    heard.filter(isKey).length === 1 &&
    heard.findLast(isKey) === all.findLast(isKey) &&
    (heard.length === 1 || /\d/.test(heard.join("")));
  if (!isTelling || (overlapOf(heard, all) < SAME_PROMPT && !isScrap)) return undefined;
  const hasOption = isHeard(option, heard, OPTION_SLIPS);
  if (allowed.includes("option") && hasOption) return { cue: "option" };
  if (allowed.includes("opening") && isHeard(opening, heard)) return { cue: "opening" };
  // The option may have gone by. If it has not, it must still have its key.
  if (!allowed.includes("end") || (!hasOption && isHeard(label, heard))) return undefined;
  return { cue: "end", quietMs: hasEnded(heard, all) ? QUIET_MS.afterEnding : QUIET_MS.otherwise };
}

/** The points at which a step may be answered now. Each try at one prompt waits longer than the last. */
function cuesFor(
  route: Route,
  index: number,
  { taken, strayed, isFresh }: RouteProgress,
  retried: Cue | undefined,
): Cue[] {
  const { notBefore = "greeting", words } = route.steps[index] ?? {};
  if (!retried && taken.some((each) => each.step === index && !isOnTrust(each))) return [];
  // The next list of options shows whether a key has moved. Nothing shows that for the last before a queue.
  const isChecked = isFresh || route.steps[index + 1]?.option !== undefined;
  const isAhead = taken.every(({ step }) => step < index || (retried && step === index));
  const trusts = isChecked && isAhead && !route.doubted && !strayed;
  const limits: Cue[] = [notBefore, trusts ? "greeting" : "option"];
  // A menu that has understood a word often says it back.
  if (words && retried && retried !== "greeting") limits.push("end");
  return CUES.slice(Math.max(...limits.map((cue) => CUES.indexOf(cue)), retried ? CUES.indexOf(retried) + 1 : 0));
}

/** The digits of a fact, or a secret's placeholder. Whatever the route says, these words must ask for it by name. */
function entryOf({ fact = "", last, keys = "" }: RouteStep, { facts, secrets }: Errand, text: string) {
  const subjects = requestedIn(text).map(({ subject }) => subject);
  const isAsked = (name: string, subject: string) =>
    mentions(subject, name) && PART.test(subject) === (last !== undefined || PART.test(spokenName(name)));
  const isNamed = ([name]: [string, string]) =>
    mentions(name, fact) && mentions(fact, name) && subjects.some((subject) => isAsked(name, subject));
  const [, secret] = Object.entries(secrets).find(isNamed) ?? [];
  const [, value = ""] = Object.entries(facts).find(isNamed) ?? [];
  const digits = secret && !last ? secret : keysOf(value)?.slice(-(last ?? 0));
  return digits ? { keys: `${digits}${keys}`, isSecret: secret !== undefined } : undefined;
}

/** A far end has had a hand in every route, so the rules for a thinker's answers hold for it too. */
function mayAnswer({ keys, words = "", fact, option = words }: RouteStep): boolean {
  return Boolean(keys || words || fact) && !commits(option) && words.search(SECRET_PLACEHOLDER) < 0;
}

/** What the errand's route answers to the words that a menu has said so far, if it knows them yet. */
export function routeAnswer(errand: Errand, progress: RouteProgress, text: string): RouteAnswer | undefined {
  const { route } = errand;
  if (!route) return undefined;
  const signs = signsAlong(route);
  const last = progress.handedOver ? undefined : progress.taken.at(-1);
  // The steps still to come go first, in case one of them begins like an earlier one.
  const ahead = (progress.taken.at(-1)?.step ?? -1) + 1;
  const indexes = [...signs.keys()];
  for (const index of [...indexes.slice(ahead), ...indexes.slice(0, ahead)]) {
    const [step, own] = [route.steps[index], signs[index]];
    if (!step || !own || !mayAnswer(step)) continue;
    const retried = last?.step === index ? last.cue : undefined;
    const entry = step.fact ? entryOf(step, errand, text) : undefined;
    const allowed = cuesFor(route, index, progress, retried).filter((cue) => cue === "end" || !entry?.isSecret);
    if (step.fact && !entry) continue;
    const moment = retried ? momentInRest(text, own, allowed) : momentIn(text, step, own, allowed);
    if (!moment) continue;
    const { keys, words, option } = step;
    return {
      followed: { step: index, cue: moment.cue },
      keys: entry?.keys ?? keys,
      words,
      option,
      quietMs: moment.quietMs,
    };
  }
  return undefined;
}
