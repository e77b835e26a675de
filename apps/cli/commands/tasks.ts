import { openDesk } from "#runtime/desk";
import { withTranscripts } from "#runtime/outbound/transcript";
import { printField, printResult } from "../task-report.ts";
import { harmless, printJson, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  data: string;
  limit: number;
  cancel?: boolean;
}

export async function run(id: string | undefined, { json, data, limit, cancel }: Options): Promise<void> {
  if (cancel && !id) throw new Error('--cancel needs the id of a task. "sealine tasks" lists them.');
  const { desk, store, close } = await openDesk({ agents: [], dataDir: data, env: process.env, create: false });
  try {
    if (id) {
      const task = await withTranscripts(await desk.tasks[cancel ? "cancel" : "get"](id), store);
      if (json) return printJson(task);
      for (const [index, { startedAt, result, transcript }] of task.calls.entries()) {
        printField(`Call ${index + 1}`, `${startedAt}  ${result ?? "live"}`);
        for (const { role, text } of transcript) printField(`  ${role}`, text);
      }
      return printResult(task);
    }
    const tasks = await desk.tasks.list({ limit });
    if (tasks.length === 0 && !json) console.log("No tasks yet.");
    for (const task of tasks) {
      if (json) printJson(task);
      else console.log(harmless([task.id, task.createdAt, task.status.padEnd(11), task.to, task.goal].join("  ")));
    }
  } finally {
    await close();
  }
}
