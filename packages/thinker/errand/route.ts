import { type ErrandView, isSameOption, type RouteStep, resembles, termsOf } from "#core";

const isAt = (step: RouteStep | undefined, prompt: string) => resembles(termsOf(prompt), termsOf(step?.prompt ?? ""));

/** Whether the route takes this option, under whatever key. One that many menus have counts only at the same prompt. */
export function isOnRoute({ route }: ErrandView, prompt: string, label: string, isGeneral: boolean): boolean {
  return (route?.steps ?? []).some((step) => isSameOption(step.option, label) && (!isGeneral || isAt(step, prompt)));
}

export function isDeadEnd({ route }: ErrandView, prompt: string, label: string): boolean {
  return (route?.deadEnds ?? []).some((step) => isSameOption(step.option, label) && isAt(step, prompt));
}

/** Whether the route has just answered on a prompt's first words, and this is neither that prompt nor the next. */
export function isAstray({ route, choices }: ErrandView, prompt: string): boolean {
  const followed = choices.at(-1)?.followed;
  if (followed?.cue !== "opening") return false;
  return !route?.steps.slice(followed.step, followed.step + 2).some((step) => isAt(step, prompt));
}
