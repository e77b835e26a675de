import { ACTIONS, GOAL_LEAD_IN, keywordsOf, type Likeness, purposeOf, SAME_THING } from "#core";
import { plainWords } from "#language";
import { isSlight } from "./everyday-words.ts";

export type ErrandKind = keyof typeof ACTIONS | "ask" | "other";

/** An errand without its particulars: what is to be done, and to what. */
export interface Topic {
  kind: ErrandKind;
  /** Words of the goal, which may be private. */
  object: string[];
}

/** Asking what a cancellation involves is no cancellation. */
const QUESTION =
  /^(?:(?:ask|find out|check|see|enquire|inquire|confirm)(?: them)? (?:if|whether|what|when|where|which|how|about)|what|when|where|which|how|do|does|is|are)\b/;
const ASKABLE: readonly string[] = ["lower", "price", "track"];
/** After the object, these open its particulars. */
const PARTICULARS =
  /^(?:for|on|at|to|from|by|with|because|since|as|so|that|which|and|but|before|after|until|next|this|i|i'm)$/;
/** Things that every company has, each by whichever name. They do not say what is sold. */
const CLASSES = [
  /^(?:account|bill|contract|cost|deal|invoice|membership|payment|plan|price|rate|service|subscription)s?$/,
  /^(?:appointment|visit|slot)s?$/,
  /^(?:booking|reservation)s?$/,
];
const WHEN =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tonight|morning|afternoon|evening|weekend|january|february|march|april|june|july|august|september|october|november|december)$/;
const MAX_OBJECT_WORDS = 4;

const isName = (word: string) => !CLASSES.some((words) => words.test(word));

function objectOf(words: string): string[] {
  const object: string[] = [];
  for (const word of words.split(" ")) {
    const isWhole = object.some(isName) || (object.length > 0 && !/^(?:for|on|with|at)$/.test(word));
    if (isWhole && PARTICULARS.test(word)) break;
    if (!/'s$|\d/.test(word) && !WHEN.test(word) && !keywordsOf(word).every(isSlight)) object.push(word);
  }
  return [...new Set(object)].slice(0, MAX_OBJECT_WORDS);
}

function actionIn(clause: string): { kind: ErrandKind; rest: string } | undefined {
  const isQuestion = QUESTION.test(clause);
  const [named] = Object.entries(ACTIONS)
    .flatMap(([kind, pattern]) => (pattern.test(clause) ? { kind, pattern, at: clause.search(pattern) } : []))
    .filter(({ kind }) => !isQuestion || ASKABLE.includes(kind))
    .sort((a, b) => a.at - b.at);
  if (named) return { kind: named.kind as ErrandKind, rest: clause.replace(new RegExp(named.pattern, "g"), "") };
  return isQuestion || /^(?:find out|ask|check|request)\b/.test(clause)
    ? { kind: "ask", rest: clause.replace(QUESTION, "") }
    : undefined;
}

export function topicOf(goal: string): Topic {
  const clauses = purposeOf(goal)
    .split(/[.;?!](?: |$)|, /)
    .map((clause) => plainWords(clause).replace(GOAL_LEAD_IN, ""));
  const at = clauses.findIndex(actionIn);
  const { kind = "other", rest = clauses.join(" and ") } = actionIn(clauses[at] ?? "") ?? {};
  // In "My key is lost. Replace it", the thing comes before the action.
  const objects = [
    rest,
    ...clauses.slice(0, Math.max(0, at)).filter((clause) => /^(?:\w+ ){0,2}(?:my|our)\b/.test(clause)),
  ].map(objectOf);
  return { kind, object: objects.find(({ length }) => length > 0) ?? [] };
}

/** For the kinds that are no verb, or take no object directly. */
const TITLE_OPENINGS: Partial<Record<ErrandKind, string>> = {
  ask: "Ask about",
  price: "Price of",
  refund: "Refund for",
  tell: "Tell them about",
  other: "Call about",
};

/** Its kind, and as much of its object as may be shown: "Lower internet bill". */
export function titleOf({ kind, object }: Topic, isPublic: (keyword: string) => boolean): string {
  const shown = object.filter((word) => keywordsOf(word).every(isPublic)).join(" ");
  const name = kind.charAt(0).toUpperCase() + kind.slice(1);
  return shown ? `${TITLE_OPENINGS[kind] ?? name} ${shown}` : name;
}

const namesIn = ({ object }: Topic) => keywordsOf(object.filter(isName).join(" "));
const classOf = ({ object }: Topic) => CLASSES.findIndex((words) => object.some((word) => words.test(word)));

/** From 0 to 1, if words alone can tell. "My bill" is "my water bill", but "my account" is not "my appointment". */
function plainLikeness(a: Topic, b: Topic): number | undefined {
  const [shorter = [], longer = []] = [namesIn(a), namesIn(b)].sort((one, other) => one.length - other.length);
  const classes = [classOf(a), classOf(b)];
  if (a.kind !== b.kind || (!classes.includes(-1) && classes[0] !== classes[1])) return 0;
  if (!shorter.every((word) => longer.includes(word))) return undefined;
  if (shorter.length === longer.length) return 1;
  const isImplied = classes[0] === classes[1] ? classes[0] !== -1 : ["lower", "pay", "book"].includes(a.kind);
  return shorter.length > 0 || isImplied ? SAME_THING : 0;
}

/** Of the errands that a company has cards for, the one that is the same as this. */
export async function sameErrand<Known extends { topic: Topic }>(
  topic: Topic,
  known: readonly Known[],
  likeness: Likeness,
): Promise<Known | undefined> {
  const scores = new Map(known.map((each) => [each, plainLikeness(topic, each.topic)]));
  const unsettled = [...scores.values()].includes(1) ? [] : known.filter((each) => scores.get(each) === undefined);
  const texts = unsettled.map((each) => namesIn(each.topic).join(" "));
  const meant = await likeness([namesIn(topic).join(" ")], texts);
  for (const [index, each] of unsettled.entries()) scores.set(each, meant[index]);
  const scoreOf = (each: Known) => scores.get(each) ?? 0;
  return known.filter((each) => scoreOf(each) >= SAME_THING).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
}
