import { mentions } from "./facts.ts";
import { commits, optionsIn } from "./menu-options.ts";
import { isKey, partsOf, termsOf } from "./prompts.ts";
import { requestedIn } from "./requests.ts";
import type { Route, RouteStep } from "./route.ts";

/** How many terms show that it is the same greeting, and the same list of options. */
const TERMS = { greeting: 5, opening: 2 };

/** What to listen for at one step. */
export interface Signs {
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

const prepared = new WeakMap<Route, Signs[]>();

/** They are worked out once for a call, and not for each partial transcript. */
export function signsAlong(route: Route): Signs[] {
  const signs = prepared.get(route) ?? route.steps.map(signsOf);
  prepared.set(route, signs);
  return signs;
}
