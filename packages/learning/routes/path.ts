import {
  type CallEvent,
  type Choice,
  type Errand,
  type Followed,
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
const isSameStep = (a: RouteStep, b: RouteStep) => likenessOf(a, b) >= SAME_PROMPT;

const isRestOf = (first: RouteStep, later: RouteStep) =>
  Boolean(first.option && later.option) && overlapOf(bodyOf(first), bodyOf(later)) >= SAME_PROMPT;

/** A menu greets only once, and may apologise before it repeats itself. */
function withGreeting(step: RouteStep, of?: RouteStep): RouteStep {
  return { ...step, prompt: `${partsOf(of?.prompt ?? "").greeting} ${partsOf(step.prompt).body}`.trim() };
}

/** A step, and how the route took it in this call, if it did. */
interface Leg {
  step: RouteStep;
  followed?: Followed;
}

/** The path with one more answer. One to a prompt that it has had before replaces all that came since. */
function extended(path: readonly Leg[], leg: Leg): Leg[] {
  const { step, followed } = leg;
  const last = path.at(-1);
  if (!last) return [leg];
  const wasIgnored = last.followed && (followed ? followed.step === last.followed.step : isRestOf(last.step, step));
  const wentBack = goesBack(last.step.option ?? "") && path.length > 1;
  const likenesses = path.slice(0, wentBack ? -1 : undefined).map((each) => likenessOf(each.step, step));
  const best = Math.max(...likenesses);
  if (!wasIgnored && !wentBack && best < SAME_PROMPT) return [...path, leg];

  const at = wasIgnored ? path.length - 1 : likenesses.lastIndexOf(best);
  const [first = last, next, ...rest] = path.slice(at);
  const before = path.slice(0, at);
  // The prompt has only now come, so the answer to its greeting went to a new one that stands before it.
  if (next && !wentBack && first.followed?.cue === "greeting")
    return [...before, { step: withGreeting(next.step, first.step) }, ...rest, { step: withGreeting(step), followed }];
  const isSameAnswer = (["keys", "words", "fact"] as const).every((part) => first.step[part] === step[part]);
  const whole = isSameAnswer ? first.step : withGreeting(step, first.step);
  return [...before, { step: wasIgnored ? { ...whole, notBefore: followed?.cue ?? "end" } : whole, followed }];
}

/** The steps of a call's way through the menus, without wrong turns, go-backs and second tries. */
export function pathOf(log: readonly CallEvent[], errand: Errand, callId: string): RouteStep[] {
  const facts = factsIn(log, errand);
  const values = [...facts.map(([, value]) => value), ...errand.onBehalfOf.split(" ")];
  const known = errand.route?.steps ?? [];
  const legs = visitsIn(log).map(({ choice, heard, atMs }): Leg => {
    const { followed } = choice;
    const prompt = impersonal(heard, values).slice(-MAX_PROMPT_CHARACTERS);
    const fresh: RouteStep = { prompt, ...answerOf(choice, prompt, facts), callId, atMs };
    const taken = followed && known[followed.step];
    // What a route knew of a prompt stands, unless this call has had to hear it out to know it.
    const isStale = followed?.cue === "end" && !taken?.notBefore && fresh.option;
    if (taken && !isStale) return { step: taken, followed };
    return { step: { ...fresh, notBefore: known.find((each) => isSameStep(each, fresh))?.notBefore }, followed };
  });
  return legs.reduce(extended, []).map(({ step }) => step);
}
