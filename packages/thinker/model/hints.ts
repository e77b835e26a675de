import type { ToolEntry, View } from "#core";
import { localTime, valueAt } from "#language";
import { pausedProcedure } from "../procedures/reply.ts";
import { TOOL } from "./built-in-tools.ts";
import { errandHints } from "./errand-prompt.ts";

const MAX_COUNTED_TOOLS = 8;

const AFTER_RESTART = {
  long_thought: "You have thought for long. Tell the caller something useful now, then think on if you need to.",
  fallback: "Your reply broke off. Carry on from where it stops.",
};

/** Text from outside could otherwise pose as a hint or a thought. */
export const untagged = (text: string) => text.replaceAll("<", "‹");

function toolCounts(calls: readonly ToolEntry[]): string | false {
  const counts = new Map<string, number>();
  for (const { name } of calls) counts.set(name, (counts.get(name) ?? 0) + 1);
  const most = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_COUNTED_TOOLS);
  return most.length > 0 && `Tool calls so far: ${most.map(([name, count]) => `${name} ${count}`).join(", ")}`;
}

/** State that the model should not have to count or remember. */
export function hintsOf(view: View): string {
  const { weekday, date, time } = localTime(view.now, view.call.timezone);
  const calls = view.entries.filter((entry) => entry.role === "tool");
  const todo =
    view.errand?.notes.todo ??
    valueAt(calls.findLast(({ name, result }) => name === TOOL.todo && result?.status === "ok")?.args, "items");
  const running = calls.filter(({ result }) => !result).map(({ name }) => name);
  const paused = pausedProcedure(view);
  const hints = [
    ...(view.passages ?? []).map((passage) => `Quoted from your documents: ${untagged(passage)}`),
    `Local time: ${weekday} ${date} ${time}`,
    view.verified && "The caller is verified",
    view.noisy && "The line is noisy. Read back every name and number",
    view.said.unsure && "Recognition is unsure of the last answer. Read it back before you use it",
    ...(view.errand ? errandHints(view.errand, view.call.ringBack, view.said.text) : []),
    toolCounts(calls),
    Array.isArray(todo) && todo.length > 0 && `To do: ${todo.join("; ")}`,
    running.length > 0 && `Still running: ${running.join(", ")}. You will be told when it ends`,
    paused && `The procedure ${paused} is paused for this turn. ${TOOL.startProcedure} resumes it`,
    view.occasion === "silence" && `The caller has been silent for ${Math.round(view.silenceMs / 1000)} s`,
    view.occasion === "result" && "A tool that was still running has now ended. Its result is above",
    view.after?.type === "restart" && AFTER_RESTART[view.after.reason],
    view.after?.type === "withhold" && `The end of your last reply was not said or done. ${view.after.reason}`,
  ];
  return `<hint>${hints.filter(Boolean).join("\n")}</hint>`;
}
