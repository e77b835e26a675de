import {
  type CallEvent,
  type Choice,
  type Errand,
  goesBack,
  keysOf,
  optionsIn,
  overlapOf,
  partsOf,
  type RouteStep,
  spokenName,
  termsOf,
} from "#core";
import { plainWords } from "#language";
import { factsIn, impersonal } from "./private.ts";

/** Two hearings of one prompt share this much of their words. */
const SAME_PROMPT = 0.7;
const MAX_PROMPT_CHARACTERS = 2000;

/** One answer to a menu, with all that the menu had said since the answer before. */
export interface Visit {
  choice: Choice;
  heard: string;
  atMs: number;
}

/** The answers given on the way to the first person. */
export function visitsIn(log: readonly CallEvent[]): Visit[] {
  const visits: Visit[] = [];
  let party: string | undefined;
  let heard = "";
  let atMs: number | undefined;
  for (const event of log) {
    if (event.type === "answered") party = event.by;
    if (party === "person" && visits.length > 0) break;
    if (event.type === "speak_start") atMs ??= event.atMs;
    if (event.type === "turn") heard = `${heard} ${event.text}`.trim();
    if (event.type !== "choice") continue;
    if (party === "menu") visits.push({ choice: event, heard: heard || event.prompt, atMs: atMs ?? event.atMs });
    [heard, atMs] = ["", undefined];
  }
  return visits;
}

/** An answer is kept only if it is the same for every customer, or can be named. */
function answerOf({ keys, words }: Choice, prompt: string, facts: [string, string][]): Partial<RouteStep> {
  const said = plainWords(words ?? "");
  const option = optionsIn(prompt).find((each) => (keys ? each.keys === keys : each.words === said));
  if (option) return { option: option.label, keys: option.keys, words: option.words };
  if (!keys) return said === "representative" ? { words: said } : {};
  const digits = keys.replace(/#$/, "");
  const ending = keys === digits ? undefined : "#";
  const [whole] = facts.find(([, value]) => value === digits || keysOf(value) === digits) ?? [];
  if (whole) return { fact: spokenName(whole), keys: ending };
  if (keys.length === 1) return { keys };
  const [part] = facts.find(([, value]) => keysOf(value)?.endsWith(digits)) ?? [];
  return part ? { fact: spokenName(part), last: digits.length, keys: ending } : {};
}

const bodyOf = ({ prompt }: RouteStep) => termsOf(partsOf(prompt).body);
const likenessOf = (a: RouteStep, b: RouteStep) => overlapOf(bodyOf(a), bodyOf(b), "longer");
export const isSameStep = (a: RouteStep, b: RouteStep) => likenessOf(a, b) >= SAME_PROMPT;

/** Where the path has been before, if this prompt is one that it has come back to. */
function returnOf(path: readonly RouteStep[], step: RouteStep): number {
  const earlier = path.slice(0, -1).map((each) => likenessOf(each, step));
  const isSent = goesBack(path.at(-1)?.option ?? "") && earlier.length > 0;
  return isSent ? earlier.lastIndexOf(Math.max(...earlier)) : path.findIndex((each) => isSameStep(each, step));
}

/** The steps of a call's way through the menus, without wrong turns, go-backs and second tries. */
export function pathOf(log: readonly CallEvent[], errand: Errand, callId: string): RouteStep[] {
  const facts = factsIn(log, errand);
  const values = [...facts.map(([, value]) => value), ...errand.onBehalfOf.split(" ")];
  const known = errand.route?.steps ?? [];
  const visits = visitsIn(log);
  let path: RouteStep[] = [];
  for (const [index, { choice, heard, atMs }] of visits.entries()) {
    const prompt = impersonal(heard, values).slice(-MAX_PROMPT_CHARACTERS);
    const fresh: RouteStep = { prompt, ...answerOf(choice, prompt, facts), callId, atMs };
    // A route cuts its prompts short, so what it knew of them stands.
    const step = (choice.followed && known[choice.followed.step]) ?? {
      ...fresh,
      notBefore: known.find((each) => isSameStep(each, fresh))?.notBefore,
    };
    const early = visits[index - 1]?.choice.followed;
    const last = path.at(-1);
    const isIgnored = early && last && (choice.followed ? choice.followed.step === early.step : isRestOf(last, step));
    const at = isIgnored ? path.length - 1 : returnOf(path, step);
    const first = path[at];
    if (!first) {
      path.push(step);
      continue;
    }
    // A menu greets only once, and may apologise before it repeats itself.
    const isSameAnswer = first.keys === step.keys && first.words === step.words && first.fact === step.fact;
    const whole = isSameAnswer
      ? first
      : { ...step, prompt: `${partsOf(first.prompt).greeting} ${partsOf(step.prompt).body}`.trim() };
    path = [...path.slice(0, at), isIgnored ? { ...whole, notBefore: choice.followed?.cue ?? "end" } : whole];
  }
  return path;
}

function isRestOf(first: RouteStep, later: RouteStep): boolean {
  return Boolean(first.option && later.option) && overlapOf(bodyOf(first), bodyOf(later)) >= SAME_PROMPT;
}
