import { z } from "zod";
import { type CallEvent, type Entry, historyOf } from "#core";
import { type TaskView, taskView } from "#dialer";
import type { Store } from "#store";

export const transcriptView = z
  .array(z.object({ role: z.enum(["far_end", "agent", "tool", "sound"]), text: z.string() }))
  .describe("What each side said, as far as it was heard. Secrets are placeholders.");

export const taskReport = taskView.extend({
  calls: z.array(taskView.shape.calls.element.extend({ transcript: transcriptView })),
});

export type Transcript = z.infer<typeof transcriptView>;
/** A task with the transcript of each of its calls. */
export type TaskReport = z.infer<typeof taskReport>;

function linesOf(entry: Entry): Transcript {
  switch (entry.role) {
    case "caller":
      return [{ role: "far_end", text: entry.text || `[keys ${entry.keys}]` }];
    case "tool":
      return [{ role: "tool", text: `${entry.name} ${JSON.stringify(entry.args)}` }];
    case "agent":
    case "sound":
      return [{ role: entry.role, text: entry.text }];
    case "thought":
      return [];
  }
}

export function transcriptOf(log: readonly CallEvent[]): Transcript {
  return historyOf(log).entries.flatMap(linesOf);
}

export async function withTranscripts(task: TaskView, store: Store): Promise<TaskReport> {
  const calls = task.calls.map(async (call) => ({
    ...call,
    transcript: call.callId ? transcriptOf(await store.log(call.callId)) : [],
  }));
  return { ...task, calls: await Promise.all(calls) };
}
