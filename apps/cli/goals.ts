import type { Limit } from "#core";
import type { Agent, List } from "#runtime";
import { hasLanguageModel } from "#runtime/outbound/campaigning";
import { harmless, paint } from "./terminal.ts";

const ABOUT_MONEY = /\b(?:accept|bill|cost|credit|discount|fee|pay|price|rate|refund)s?\b/i;
/** A bound whose sum has no unit, or is missing. Of "$80", bash leaves "0", and zsh and PowerShell nothing. */
const BARE_BOUND =
  /(?:(?<![\w.,:])[\d.,]*\d|\s) or (?:less|lower|under|below|better|more)\b|\b(?:at most|at least|(?:more|less) than|up to|under|below) (?:[\d.,]*\d)?(?=$|[.,;](?!\d)| (?:a|per) )/i;

/** Stops a task whose sum the shell has eaten, unless typed limits stand in for it. */
export function checkQuoting(task: string, limits: Record<string, Limit> = {}): void {
  const [bound] = (!/\p{Sc}/u.test(task) && ABOUT_MONEY.test(task) && BARE_BOUND.exec(task)) || [];
  if (!bound) return;
  const problem =
    `--task says "${harmless(bound.trim())}", which names no sum of money. In double quotes, the shell takes $80 for a ` +
    "variable, and leaves 0 or nothing. Use single quotes, or write the unit: '80 dollars or less'.";
  if (Object.keys(limits).length === 0) throw new Error(`${problem} Nothing was dialled.`);
  console.error(paint("yellow", `${problem} The limits in --facts hold.`));
}

const COLUMNS = ["task", "goal"];
const FROM_COLUMN = "As each row says.";
const FROM_INSTRUCTIONS = "Make the call that your instructions describe.";
const NO_GOAL =
  'Say what the calls are for: with --task, in a "task" column, or as "dial.task" in agent.md. ' +
  "Only a language model can tell from the instructions.";

/** A campaign's goal is --task, or else each row's own, or else the agent's. With a `problem`, it cannot be dialled. */
export function campaignGoals(agent: Agent, list: List, task?: string): { goal: string; list: List; problem?: string } {
  const goal = task ?? agent.dial.task;
  const column = task === undefined ? COLUMNS.find((name) => list.facts.includes(name)) : undefined;
  if (!column) {
    const isKnown = goal !== undefined || hasLanguageModel(agent, process.env);
    return { goal: goal ?? FROM_INSTRUCTIONS, list, problem: isKnown ? undefined : NO_GOAL };
  }
  const rows = list.rows.map(({ facts: { [column]: own, ...facts }, ...row }) => ({
    ...row,
    facts,
    goal: own ?? goal,
  }));
  const blank = rows.filter((row) => !row.goal).map(({ line }) => ({ line, problem: `its "${column}" is empty.` }));
  return {
    goal: FROM_COLUMN,
    list: {
      ...list,
      rows: rows.filter((row) => row.goal),
      bad: [...list.bad, ...blank].sort((a, b) => a.line - b.line),
      facts: list.facts.filter((name) => name !== column),
    },
  };
}
