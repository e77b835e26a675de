import { ANY_DAY, findValues, plainWords, sentences } from "#language";
import type { Limit } from "../errand.ts";
import { contractIn, kindOf } from "./terms.ts";

const AT_MOST =
  /\b(?:or (?:less|lower|under|below|better)|at most|(?:no|not|don't|never)(?: \w+){0,2} (?:more than|over|above)|up to|under|below|less than|max(?:imum)?|tops)\b/;
const AT_LEAST = /\b(?:or more|at least|no less than|min(?:imum)?)\b/;
const ORDER = /^(?:but |and )?(?:only )?(?:accept|agree|settle|do not|don't|never|no)\b/;

const clausesOf = (goal: string) =>
  sentences(goal).flatMap((sentence) => sentence.split(/ ?; ?|, | (?=(?:but|and) (?:only |don't |do not )?accept\b)/));

function limitsOf(clause: string, goal = clause): [string, Limit][] {
  const words = plainWords(clause);
  const [sum] = findValues(clause.replace(/\b(?:no|not)\b/gi, ""), { kind: "money" }, { today: ANY_DAY, asked: false });
  const limits: [string, Limit][] = [];
  const value = Number(sum?.value);
  if (sum && AT_LEAST.test(words))
    limits.push([/refund|credit/.exec(plainWords(goal))?.[0] ?? "discount", { min: value }]);
  else if (sum && AT_MOST.test(words))
    limits.push([/\bfees?\b/.test(words) && !/\bno fees?\b/.test(words) ? "fee" : "price", { max: value }]);
  if (contractIn(clause) === 0) limits.push(["contract", { equals: false }]);
  return limits;
}

/** The typed limits, and those of other kinds that the goal states in words, as "accept $80 or less" and "no contract" do. */
export function limitsIn(goal: string, typed: Record<string, Limit> = {}): Record<string, Limit> {
  const kinds = Object.keys(typed).map(kindOf);
  const stated = clausesOf(goal).flatMap((clause) => limitsOf(clause, goal));
  return { ...typed, ...Object.fromEntries(stated.filter(([name]) => !kinds.includes(kindOf(name)))) };
}

/** The goal without the owner's orders to the agent, which would give its limits away. */
export function purposeOf(goal: string): string {
  const clauses = clausesOf(goal);
  const firstOrder = clauses.findIndex(
    (clause, index) => index > 0 && (ORDER.test(plainWords(clause)) || limitsOf(clause).length > 0),
  );
  const kept = firstOrder < 0 ? goal : goal.slice(0, goal.indexOf(clauses[firstOrder] ?? ""));
  const bound =
    /\s(?:(?:to|for|at|by|of|with) )?(?:(?:at most|at least|no more than|up to|under|below|less than) )?\$?\d.*$/s;
  return (limitsOf(clauses[0] ?? "").length > 0 ? kept.replace(bound, "") : kept).replace(/(?<![\s.,;])[\s.,;]+$/, "");
}

/** The words before what a goal asks for, such as "please call them and". */
export const GOAL_LEAD_IN =
  /^(?:please |(?:i|we)(?:'d| would)? (?:want|need|like) (?:you )?to |call (?:\S+ ){0,4}?(?:and|to) )+/i;
