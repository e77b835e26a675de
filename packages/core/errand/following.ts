import type { Errand } from "../errand.ts";
import type { Press } from "../events.ts";
import { keysOf, mentions, spokenName } from "./facts.ts";
import { commits, type MenuOption, optionsIn } from "./menu-options.ts";
import { isHeard, isKey, isSameOption, overlapOf, partsOf, resembles, termsOf } from "./prompts.ts";
import { requestedIn } from "./requests.ts";
import { CUES, type Cue, type Followed, isOnTrust, type Route, type RouteProgress, type RouteStep } from "./route.ts";

/** How many terms show that it is the same greeting, the same list of options, and the end of a prompt. */
const TERMS = { greeting: 5, opening: 2, ending: 3 };
/** Two options can differ by one short word. */
const OPTION_SLIPS = 2;

/** An answer is given twice only to words that are plainly the same prompt's. */
const SAME_PROMPT = 0.8;
/** A menu that ignores early answers starts to listen a moment after its last word. The navigator waits longer still. */
const QUIET_MS = { afterEnding: 600, otherwise: 1400 };
const PART = /\blast\b/;

/** What to listen for at one step. */
interface Signs {
  all: string[];
  /** The first words of the call, and of the options. They are empty if the answer must not be given on trust. */
  greeting: string[];
  opening: string[];
  /** The first key with its word. It shows that labels still come before their keys, or still after. */
  first?: string[];
  label: string[];
  /** The label with its key, or the request for the fact; and the prompt as far as there. */
  option: string[];
  upToOption: string[];
}

export interface RouteAnswer extends Partial<Press> {
  followed: Followed;
  words?: string;
  /** It is due only once the line has been quiet for this long. */
  quietMs?: number;
}

function spanOf(all: readonly string[], label: readonly string[], key: string | undefined): [number, number] {
  const starts = [...all.keys()].filter((at) => label.length > 0 && label.every((term, n) => all[at + n] === term));
  const spans = starts.flatMap((start): [number, number][] => {
    const end = start + label.length;
    if (key === undefined) return [[start, end]];
    if (all[end] === key) return [[start, end + 1]];
    return all[start - 1] === key ? [[start - 1, end]] : [];
  });
  return spans.at(-1) ?? [0, 0];
}

/** The first option or two, as far as words that the prompt before does not have, and a key. */
function firstOptionOf({ prompt, keys }: RouteStep, before: RouteStep | undefined): string[] {
  const body = termsOf(partsOf(prompt).body);
  const known = termsOf(before?.prompt ?? "");
  const isEnough = (terms: string[]) =>
    terms.filter((term) => !isKey(term) && !known.includes(term)).length >= (before ? TERMS.opening : 1) &&
    (!keys || terms.some(isKey));
  return body.map((_, at) => body.slice(0, at + 1)).find(isEnough) ?? [];
}

function signsOf(step: RouteStep, index: number, steps: readonly RouteStep[]): Signs {
  const { prompt, keys, words, fact, option } = step;
  const all = termsOf(prompt);
  const request = fact && requestedIn(prompt).find(({ subject }) => mentions(subject, fact));
  const label = termsOf(request ? request.asked : (words ?? option ?? ""));
  const [start, end] = spanOf(all, label, fact ? undefined : keys);
  // A key may have moved behind unchanged first words, so none is taken on trust where another would commit the owner.
  const isHarmless = option && !fact && !optionsIn(prompt).some((each) => commits(each.label));
  const isLong = termsOf(partsOf(prompt).greeting).length >= TERMS.greeting;
  const greeting = isHarmless && index === 0 && isLong ? all.slice(0, TERMS.greeting) : [];
  const opening = isHarmless ? firstOptionOf(step, steps[index - 1]) : [];
  const body = termsOf(partsOf(prompt).body);
  const from = Math.max(0, body.findIndex(isKey) - 1);
  const first = option && keys ? body.slice(from, from + 2) : undefined;
  return { all, greeting, opening, first, label, option: all.slice(start, end), upToOption: all.slice(0, end) };
}

const hasEnded = (heard: string[], all: string[]) => isHeard(all.slice(-TERMS.ending), heard.slice(-TERMS.ending - 1));

const prepared = new WeakMap<Route, Signs[]>();

type Moment = Pick<RouteAnswer, "quietMs"> & { cue: Cue };

/** When to answer a prompt that is being heard for the first time, or that has started over. */
function momentIn(text: string, step: RouteStep, signs: Signs, allowed: readonly Cue[]): Moment | undefined {
  const { all, greeting, opening, first, option, upToOption } = signs;
  const heard = termsOf(text);
  const hasOption = resembles(heard, upToOption) && isHeard(option, heard, OPTION_SLIPS);
  if (allowed.includes("option") && hasOption && (!first || isHeard(first, heard))) return { cue: "option" };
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
  if (heard.length === 0 || (overlapOf(heard, all) < SAME_PROMPT && !heard.every(isKey))) return undefined;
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

/** What the errand's route answers to the words that a menu has said so far, if it knows them yet. */
export function routeAnswer(errand: Errand, progress: RouteProgress, text: string): RouteAnswer | undefined {
  const { route } = errand;
  if (!route) return undefined;
  const signs = prepared.get(route) ?? route.steps.map(signsOf);
  prepared.set(route, signs);
  const last = progress.handedOver ? undefined : progress.taken.at(-1);
  // The steps still to come go first, in case one of them begins like an earlier one.
  const ahead = (progress.taken.at(-1)?.step ?? -1) + 1;
  const indexes = [...signs.keys()];
  for (const index of [...indexes.slice(ahead), ...indexes.slice(0, ahead)]) {
    const [step, own] = [route.steps[index], signs[index]];
    if (!step || !own || !(step.keys ?? step.words ?? step.fact) || commits(step.option ?? step.words ?? "")) continue;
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
