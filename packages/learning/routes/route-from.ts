import { type CallEvent, isOnTrust, isSameOption, type Route, type RouteStep, reportOf } from "#core";
import { plainWords } from "#language";
import { pathOf, visitsIn } from "./path.ts";

const MAX_DEAD_ENDS = 8;
const WRONG_DESK =
  /\bwrong (?:department|line|desk|team|option|queue|extension)\b|\b(?:different|another|other) (?:department|team)\b|\b(?:we|i) (?:only|don't|do not) (?:handle|deal with)\b/;
const FAREWELL = /\bgood ?bye\b/;
/** A menu that gives up on its caller, or is shut for the day, has not shown that the choice was wrong. */
const EXCUSE = /\b(?:sorry|invalid|closed|later)\b/;

const choicesOf = (steps: RouteStep[]) => steps.filter(({ option }) => option);
const isSameWay = (a: RouteStep[], b: RouteStep[]) =>
  a.length === b.length && a.every(({ option }, at) => isSameOption(option, b[at]?.option));

/**
 * The route to keep after a call: the way that it found, or the route that it was given, put right. Nothing comes of
 * a call that shows nothing about the menus.
 */
export function routeFrom(log: readonly CallEvent[]): Route | undefined {
  const start = log.find((event) => event.type === "call_start");
  const choices = visitsIn(log).map(({ choice }) => choice);
  const last = choices.at(-1);
  if (!start?.errand || !last) return undefined;
  const old = start.errand.route;
  const steps = pathOf(log, start.errand, start.callId);
  const deadEnds = old?.deadEnds ?? [];
  const { status } = reportOf(log);
  const hasWorked = status === "done" || status === "connected";
  const after = log.slice(log.indexOf(last));
  const parties = after.flatMap((event) => (event.type === "answered" ? event.by : []));
  const said = plainWords(after.map((event) => (event.type === "turn" ? event.text : "")).join(" "));

  // Whoever asks for a fact, or for a later call, has not objected to the errand.
  const isHeeded = parties.includes("person") && (status === "needs_info" || status === "call_back");
  const wasMisled = choices.some(({ followed }, at) => {
    const next = choices[at + 1];
    const isLast = followed?.step === (old?.steps.length ?? 0) - 1;
    return isOnTrust(followed) && (next ? !next.followed : !isLast || !isHeeded);
  });
  const isDeadEnd = parties.includes("person")
    ? WRONG_DESK.test(said)
    : parties.length === 0 && status === "dropped" && FAREWELL.test(said) && !EXCUSE.test(said);
  // A route that has worked is not given up on one person's word.
  const isTrusted = old && !old.doubted && choices.every(({ followed }) => followed);
  // After a key that was not heard, the options that came next may have been another branch's.
  const wasBlind = choices.some(({ followed }) => isOnTrust(followed));
  if (old && !hasWorked && (wasMisled || (isDeadEnd && (isTrusted || wasBlind)))) return { ...old, doubted: true };
  const way = choicesOf(steps);
  const others = deadEnds.filter((each) => !isSameWay(each, way));
  if (isDeadEnd && !hasWorked && way.length > 0) return { steps: [], deadEnds: [...others, way].slice(-MAX_DEAD_ENDS) };

  // The way as far as a menu's request for a missing fact is worth having, too.
  const isThrough = parties.at(-1) === "hold" || parties.includes("person") || (status === "needs_info" && !old);
  const lastChoice = choices.findLast(({ option, words }) => option ?? words);
  const heardAt = isOnTrust(lastChoice?.followed) ? old?.heardAt : start.startedAt;
  if (isThrough) return { steps, heardAt, deadEnds: others };
  // With every way barred, one of them was barred wrongly.
  return old && parties.length === 0 && old.steps.length === 0 ? { ...old, deadEnds: [] } : undefined;
}
