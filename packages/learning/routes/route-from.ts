import { type CallEvent, isSameOption, type Route, type RouteStep, reportOf } from "#core";
import { plainWords } from "#language";
import { isSameStep, pathOf, visitsIn } from "./path.ts";

const MAX_DEAD_ENDS = 8;
const WRONG_DESK =
  /\bwrong (?:department|line|desk|team|option|queue|extension)\b|\b(?:different|another|other) (?:department|team)\b|\b(?:we|i) (?:only|don't|do not) (?:handle|deal with)\b/;
const FAREWELL = /\bgood ?bye\b/;
/** A menu that gives up on its caller, or is shut for the day, has not shown that the choice was wrong. */
const EXCUSE = /\b(?:sorry|invalid|closed|later)\b/;

const isSameChoice = (a: RouteStep, b: RouteStep) => isSameOption(a.option, b.option) && isSameStep(a, b);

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

  const wasMisled = choices.some(({ followed }, at) => followed?.cue === "opening" && !choices[at + 1]?.followed);
  const isDeadEnd = parties.includes("person")
    ? WRONG_DESK.test(said)
    : parties.length === 0 && status === "dropped" && FAREWELL.test(said) && !EXCUSE.test(said);
  // A route that has worked is not given up on one person's word.
  const isTrusted = old && !old.doubted && choices.every(({ followed }) => followed);
  if (old && !hasWorked && (wasMisled || (isDeadEnd && isTrusted))) return { ...old, doubted: true };
  const wrongTurn = isDeadEnd && !hasWorked ? steps.findLast(({ option }) => option) : undefined;
  if (wrongTurn) return { steps: [], deadEnds: [...deadEnds, wrongTurn].slice(-MAX_DEAD_ENDS) };

  // The way as far as a menu's request for a missing fact is worth having, too.
  const isThrough = parties.at(-1) === "hold" || parties.includes("person") || (status === "needs_info" && !old);
  if (isThrough) return { steps, deadEnds: deadEnds.filter((end) => !steps.some((step) => isSameChoice(step, end))) };
  // With every way barred, one of them was barred wrongly.
  return old && status === "failed" && deadEnds.length > 0 ? { ...old, deadEnds: [] } : undefined;
}
