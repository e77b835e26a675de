import { sayList } from "#language";
import type { Briefing } from "../views.ts";
import { because } from "./changes.ts";
import type { Ledger } from "./ledger.ts";
import type { Brief, Task } from "./records.ts";

/** The advisor is told the names of secrets, and never their values. */
export async function adviceOn(
  { advisor, clock }: Ledger,
  { agent, to, brief }: Pick<Task, "agent" | "to"> & { brief: Pick<Brief, "goal" | "facts" | "onBehalfOf"> },
  secretNames: readonly string[],
) {
  const { goal, facts, onBehalfOf } = brief;
  const secrets = Object.fromEntries(secretNames.map((name, index) => [name, `SECRET${index + 1}`]));
  return advisor && clock.job(advisor.brief({ agent, to, goal, facts, secrets, onBehalfOf }));
}

/** The change that keeps a new task from being dialled, if its briefing shows that the call would fail. */
export function holdFor(task: Task, { form, missing }: Pick<Briefing, "form" | "missing">): Partial<Task> | undefined {
  if (form) return because(task, "use_form", `Not called. ${form}`);
  const summary = `Not called yet. They will ask for the ${sayList(missing, "and")}.`;
  return missing.length > 0 ? { status: "needs_info", progress: { ...task.progress, summary, missing } } : undefined;
}
