import { setImmediate as breathe } from "node:timers/promises";
import { type CallEvent, type CallInfo, type Errand, keywordsOf, type Likeness, type Route, reportOf } from "#core";
import { routeFrom } from "../../routes/index.ts";
import { titleOf, topicOf } from "../errands.ts";
import { isEveryday } from "../everyday-words.ts";
import { type Lesson, MAX_CLAIMS, type Observation } from "../lesson.ts";
import { offerIn } from "../lines.ts";
import { asksIn } from "./asks.ts";
import { Discretion } from "./discretion.ts";
import { groupsOf, offersIn, priceIn } from "./offers.ts";
import { holdsIn, type Remark, remarksIn } from "./remarks.ts";
import { waysIn } from "./ways.ts";

const GREETING =
  /\b(?:(?:[Tt]hanks|[Tt]hank you) for calling|[Ww]elcome to) ((?:\p{Lu}[\p{L}'-]{1,20} ?){1,3})(?=[,.!]|$)/u;
const SERVES = /\bhow (?:can|may|could) (?:i|we) (?:help|assist|direct)\b|\bfor (?:calling|holding)\b|\bwelcome to\b/i;
const IDENTIFIES = /\b(?:(?<!phone )number|id|reference|code|zip|birth|pin|password|last four)\b/;

export interface Reading {
  lesson: Required<Lesson>;
  /** The lesson's claims, and the course of the call. */
  observations: Observation[];
  /** The far end acted as a business does. A private person gets no card. */
  isCompany: boolean;
}

function nameIn([first]: readonly Remark[], discretion: Discretion): Observation[] {
  const [quote, name] = GREETING.exec(first?.text ?? "") ?? [];
  const isPersonal = keywordsOf(name ?? "").some((word) => discretion.isPersonal(word));
  return first && quote && name && !isPersonal ? [{ section: "name", text: name.trim(), atMs: first.atMs, quote }] : [];
}

/** A menu that listens is told the goal, and may say it back. Neither belongs in another customer's call. */
function shareable(route: Route, discretion: Discretion): Route {
  const cleaned = (steps: Route["steps"]) => {
    let isTold = false;
    return steps.map(({ words, ...step }) => {
      const prompt = isTold ? discretion.text(step.prompt) : step.prompt;
      const offered = keywordsOf(prompt);
      const isPrivate = keywordsOf(words ?? "").some((word) => !offered.includes(word) && !discretion.isPublic(word));
      isTold ||= isPrivate;
      return isPrivate ? { ...step, prompt, option: undefined } : { ...step, prompt, words };
    });
  };
  return { ...route, steps: cleaned(route.steps), deadEnds: route.deadEnds.map(cleaned) };
}

function courseOf(log: readonly CallEvent[], remarks: readonly Remark[], discretion: Discretion): Observation[] {
  const choices = log.flatMap((event): Observation[] => {
    if (event.type !== "choice") return [];
    const { keys, option, prompt, atMs } = event;
    const text = keys === undefined ? "Answered in words" : keys.length > 2 ? "Keyed in a fact" : `Pressed ${keys}`;
    return [
      {
        section: "route",
        text: option ? `${text}: ${discretion.text(option)}` : text,
        atMs,
        quote: discretion.text(prompt),
      },
    ];
  });
  const holds = holdsIn(log).map(({ atMs, durationMs }): Observation => {
    const heard = remarks.findLast((remark) => remark.atMs <= atMs)?.text ?? "";
    return {
      section: "notes",
      text: `On hold for ${Math.round(durationMs / 1000)} s`,
      atMs,
      quote: discretion.text(heard),
    };
  });
  return [...choices, ...holds];
}

function figuresOf(log: readonly CallEvent[]) {
  const holdMs = holdsIn(log).reduce((sum, { durationMs }) => sum + durationMs, 0);
  return { status: reportOf(log).status, durationMs: log.at(-1)?.atMs ?? 0, holdMs };
}

/** What the people on a list say is their own affair, so a campaign's call is only counted. */
export function count(log: readonly CallEvent[], { callId, startedAt }: CallInfo, goal: string): Reading {
  const topic = topicOf(goal);
  const call = { topic, title: titleOf(topic, isEveryday), ...figuresOf(log) };
  return { lesson: { callId, startedAt, claims: [], call }, observations: [], isCompany: true };
}

/** All that code can tell from a call that we placed. */
export async function observe(
  log: readonly CallEvent[],
  { callId, startedAt, errand }: CallInfo & { errand: Errand },
  likeness: Likeness,
): Promise<Reading> {
  const report = reportOf(log);
  // This thread carries calls' audio, so it is let go between the steps.
  const remarks = await breathe(remarksIn(log));
  const discretion = await breathe(new Discretion(log, errand));
  const offers = await breathe(offersIn(remarks, errand, discretion));
  const claims = [
    nameIn(remarks, discretion),
    await asksIn({ log, remarks, errand, report }, discretion, likeness),
    await breathe(waysIn(remarks, report.status, discretion)),
    offers,
  ].flatMap((kind) => kind.slice(0, MAX_CLAIMS));

  const quoted = await breathe(priceIn(remarks, report, discretion));
  // A price with somebody's discount in it would promise that discount to everyone.
  const isDiscounted = offers
    .map(({ text }) => offerIn(text))
    .some(({ group, isGiven }) => isGiven && groupsOf(errand).includes(group));
  const route = routeFrom(log);
  const course = courseOf(log, remarks, discretion);
  const { atMs = 0, quote = "" } = course.find(({ section }) => section === "route") ?? {};
  const topic = topicOf(errand.goal);
  const call = {
    ...{ topic, title: titleOf(topic, (word) => discretion.isPublic(word)), ...figuresOf(log) },
    price: isDiscounted ? undefined : quoted,
    route: route && { route: shareable(route, discretion), atMs, quote },
  };
  const prices: Observation[] = quoted
    ? [{ section: "price", text: `$${quoted.value}`, atMs: quoted.atMs, quote: quoted.quote }]
    : [];
  const actsAsOne =
    quoted !== undefined ||
    claims.some(({ section, text }) => section === "form" || (section === "asks" && IDENTIFIES.test(text))) ||
    remarks.some(({ party, text }) => party === "person" && SERVES.test(text));
  const isCompany = remarks.some(({ party }) => party === "menu") || (actsAsOne && topic.kind !== "tell");
  return {
    lesson: { callId, startedAt, claims, call },
    observations: [...claims, ...prices, ...course],
    isCompany,
  };
}
