import type { Errand } from "../errand.ts";
import type { Press } from "../events.ts";
import { keysOf, mentions } from "./facts.ts";
import { commits, optionsIn } from "./menu-options.ts";
import { isHeard, isKey, partsOf, resembles, termsOf } from "./prompts.ts";
import { requestedIn } from "./requests.ts";
import { CUES, type Cue, type Followed, type Route, type RouteProgress, type RouteStep } from "./route.ts";

/** How many terms show that it is the same greeting, the same list of options, and the end of a prompt. */
const TERMS = { greeting: 5, opening: 2, ending: 3 };
/** Two options can differ by one short word. */
const OPTION_SLIPS = 2;

/** What to listen for at one step. */
interface Signs {
  all: string[];
  /** Any of these shows that the prompt has begun. There are none if its answer must not be given on that alone. */
  openings: string[][];
  label: string[];
  /** The label with its key, or the request for the fact; and the prompt as far as there. */
  option: string[];
  upToOption: string[];
}

export interface RouteAnswer extends Partial<Press> {
  followed: Followed;
  words?: string;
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
    terms.filter((term) => !isKey(term) && !known.includes(term)).length >= TERMS.opening &&
    (!keys || terms.some(isKey));
  return body.map((_, at) => body.slice(0, at + 1)).find(isEnough) ?? [];
}

function signsOf(step: RouteStep, index: number, steps: readonly RouteStep[]): Signs {
  const { prompt, keys, words, fact, option } = step;
  const all = termsOf(prompt);
  const request = fact && requestedIn(prompt).find(({ subject }) => mentions(subject, fact));
  const label = termsOf(request ? request.asked : (words ?? option ?? ""));
  const [start, end] = spanOf(all, label, fact ? undefined : keys);
  // A key may have moved behind unchanged first words. So it is taken on trust only where the next list of options will
  // show that, and where no other key would commit the owner.
  const isChecked =
    option && !fact && steps[index + 1]?.option && !optionsIn(prompt).some((each) => commits(each.label));
  const greeting = index === 0 && all.length >= TERMS.greeting ? [all.slice(0, TERMS.greeting)] : [];
  const openings = isChecked ? [...greeting, firstOptionOf(step, steps[index - 1])] : [];
  return { all, openings, label, option: all.slice(start, end), upToOption: all.slice(0, end) };
}

const prepared = new WeakMap<Route, Signs[]>();

function cueIn(heard: string[], signs: Signs, allowed: readonly Cue[], isRetry: boolean): Cue | undefined {
  const { all, openings, label, option, upToOption } = signs;
  const hasOption = resembles(heard, upToOption) && isHeard(option, heard, OPTION_SLIPS);
  if (allowed.includes("option") && hasOption) return "option";
  if (allowed.includes("opening") && openings.some((opening) => isHeard(opening, heard))) return "opening";
  const hasEnded = resembles(heard, all) && isHeard(all.slice(-TERMS.ending), heard.slice(-TERMS.ending - 1));
  if (!allowed.includes("end") || !hasEnded) return undefined;
  // After an answer that was ignored, only the rest of the prompt is heard, and the option may have gone by.
  const isUnchanged = hasOption || (isRetry && !isHeard(label, heard)) || (option.length === 0 && isHeard(all, heard));
  return isUnchanged ? "end" : undefined;
}

/** The points at which a step may be answered now. Each try at one prompt waits longer than the last. */
function cuesFor(route: Route, index: number, { taken, strayed }: RouteProgress, retried: Cue | undefined): Cue[] {
  const { notBefore = "opening", words } = route.steps[index] ?? {};
  if (!retried && taken.some(({ step, cue }) => step === index && cue !== "opening")) return [];
  const trusts = !route.doubted && !strayed && taken.every(({ step }) => step < index);
  // A menu that has understood a word often says it back.
  const next = retried && Math.max(CUES.indexOf(retried) + 1, words ? CUES.indexOf("end") : 0);
  return CUES.slice(Math.max(CUES.indexOf(notBefore), trusts ? 0 : 1, next || 0));
}

/** The digits of a fact, or a secret's placeholder. Whatever the route says, these words must ask for it by name. */
function entryOf({ fact = "", last, keys = "" }: RouteStep, { facts, secrets }: Errand, text: string) {
  const isNamed = ([name]: [string, string]) =>
    mentions(name, fact) && mentions(fact, name) && requestedIn(text).some(({ subject }) => mentions(subject, name));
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
  const heard = termsOf(text);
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
    const cue = step.fact && !entry ? undefined : cueIn(heard, own, allowed, retried !== undefined);
    if (!cue) continue;
    const { keys, words, option } = step;
    return { followed: { step: index, cue }, keys: entry?.keys ?? keys, words, option };
  }
  return undefined;
}
