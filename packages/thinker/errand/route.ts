import { type ErrandView, isOnTrust, isSameOption, optionsIn, type RouteStep, resembles, termsOf } from "#core";
import { PLAUSIBLE, ranked } from "./menu-ranking.ts";
import type { Turn } from "./turn.ts";

const isAt = (step: RouteStep | undefined, prompt: string) => resembles(termsOf(prompt), termsOf(step?.prompt ?? ""));

/** Whether the route takes this option, under whatever key. One that many menus have counts only at the same prompt. */
export function isOnRoute({ route }: ErrandView, prompt: string, label: string, isGeneral: boolean): boolean {
  return (route?.steps ?? []).some((step) => isSameOption(step.option, label) && (!isGeneral || isAt(step, prompt)));
}

/**
 * The options not to take after these choices. A dead end does not show which of its choices was wrong, so the one
 * that had the closest rival is given up.
 */
export async function barredAfter(way: readonly string[], turn: Turn): Promise<string[]> {
  const barred: string[][] = [];
  const after = (labels: readonly string[]) =>
    barred.flatMap((each) =>
      each.length === labels.length + 1 && labels.every((label, at) => isSameOption(label, each[at]))
        ? each.slice(-1)
        : [],
    );
  for (const steps of turn.errand.route?.deadEnds ?? []) {
    const labels = steps.map(({ option = "" }) => option);
    const leads = await Promise.all(
      steps.map(async ({ prompt, option }, at) => {
        const spent = after(labels.slice(0, at));
        const open = optionsIn(prompt).filter(({ label }) => !spent.some((each) => isSameOption(each, label)));
        const ranking = await ranked(open, labels.slice(0, at), turn);
        const chosen = ranking.find((each) => isSameOption(each.option.label, option));
        const rival = ranking.find((each) => each !== chosen && each.score >= PLAUSIBLE);
        return chosen && rival ? Math.abs(chosen.fit - rival.fit) : Infinity;
      }),
    );
    barred.push(labels.slice(0, leads.lastIndexOf(Math.min(...leads)) + 1));
  }
  return after(way);
}

/** Whether the route has just answered on trust, and this is neither that prompt nor the next. */
export function isAstray({ route, choices }: ErrandView, prompt: string): boolean {
  const followed = choices.at(-1)?.followed;
  if (!followed || !isOnTrust(followed)) return false;
  return !route?.steps.slice(followed.step, followed.step + 2).some((step) => isAt(step, prompt));
}
