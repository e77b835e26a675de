import { limitsIn } from "#core";
import {
  followCall,
  loadAgent,
  loadFacts,
  type Phone,
  type Progress,
  resumeCall,
  startCall,
  type TaskView,
} from "#runtime";
import { interruption } from "#server";
import { checkQuoting } from "../goals.ts";
import { type Dialling, withPhone } from "../phone.ts";
import { terminalOwner } from "../questions.ts";
import { printField, printLimits, printResult } from "../task-report.ts";
import { printJson, quoted, type Reporting } from "../terminal.ts";
import { transcriptPrinter } from "../transcript.ts";
import { approveCommand } from "./learn.ts";

interface Options extends Dialling, Reporting {
  facts?: string;
}

const EXIT_CODES: Partial<Record<TaskView["status"], number>> = { done: 0, connected: 0, needs_info: 3, paused: 1 };
const UNFINISHED: TaskView["status"][] = [
  "waiting",
  "needs_info",
  "use_form",
  "paused",
  "canceled",
  "interrupted",
  "dropped",
];

/** Prints each of a task's calls as it happens, but for those that were over before. */
function livePrinter({ calls: earlier }: TaskView, json: boolean | undefined): (progress: Progress) => void {
  const over = earlier.filter(({ result }) => result !== null);
  const printers = new Map<string, ReturnType<typeof transcriptPrinter>>();
  let announced = over.length;
  return (progress) => {
    if (progress.type === "event" && over.some(({ callId }) => callId === progress.callId)) return;
    if (json) return printJson(progress);
    if (progress.type === "task") {
      const { calls, to } = progress.task;
      if (calls.length > announced && calls.at(-1)?.callId === null)
        printField(`Call ${calls.length}`, `Ringing ${to}`);
      announced = calls.length;
      return;
    }
    const print = printers.get(progress.callId) ?? transcriptPrinter();
    printers.set(progress.callId, print);
    print(progress.event);
  };
}

function resumeCommand(phone: Phone, { id, missing, secrets }: TaskView, { simulate, data, facts }: Options): string {
  const needsFacts = missing.length + secrets.length > 0;
  return [
    `sealine resume ${quoted(phone.agent.folder)} ${id}`,
    ...(needsFacts ? [`--facts ${quoted(facts ?? "FILE")}`] : []),
    ...(data === ".sealine" ? [] : [`--data ${quoted(data)}`]),
    ...(simulate ? ["--simulate"] : []),
  ].join(" ");
}

async function follow(phone: Phone, started: TaskView, options: Options): Promise<void> {
  const signal = interruption();
  const onProgress = livePrinter(started, options.json);
  const task = await followCall(phone, started.id, { onProgress, ask: terminalOwner(), signal });
  process.exitCode = signal.aborted ? 130 : (EXIT_CODES[task.status] ?? 2);
  // Its own server is about to close, and would leave a model's reading of the call to the next.
  if (phone.own.has(task.id) && task.calls.length > 0 && !signal.aborted) await phone.learning.learn();
  if (options.json) return printJson({ type: "result", ...task });
  console.log();
  printResult(task);
  if (task.callsLeft > 0 && UNFINISHED.includes(task.status))
    printField(task.status === "use_form" ? "Or call" : "Resume", resumeCommand(phone, task, options));
  const waiting = (await phone.learning.approvals()).filter(({ company }) => company === task.to).length;
  if (waiting > 0)
    printField("Waiting", `${waiting} for your approval: ${approveCommand(phone.agent.folder, options)}`);
}

export async function run(
  folder: string,
  to: string,
  options: Options & { task: string; from?: string; anyway?: boolean },
) {
  const agent = await loadAgent(folder);
  const file = options.facts ? await loadFacts(options.facts) : {};
  checkQuoting(options.task, file.limits);
  const limits = limitsIn(options.task, file.limits);
  await withPhone(agent, options, async (phone) => {
    const { from, task: goal, anyway } = options;
    const task = await startCall(phone, { ...file, limits, to, from, goal, anyway });
    if (!options.json) {
      printField(options.simulate ? "Simulating" : "Calling", `${task.to} from ${task.from}`);
      printField("Errand", task.goal);
      printField(
        "May share",
        [...Object.keys(task.facts), ...task.secrets.map((name) => `${name} (secret)`)].join(", "),
      );
      printLimits(limits);
      for (const [index, note] of (task.briefing?.notes ?? []).entries()) printField(index === 0 ? "Known" : "", note);
    }
    await follow(phone, task, options);
  });
}

export async function resume(folder: string, id: string, options: Options): Promise<void> {
  const agent = await loadAgent(folder);
  const { facts, secrets, ...rest } = options.facts ? await loadFacts(options.facts) : {};
  const kept = Object.keys(rest).join(", ");
  if (kept) console.error(`Only facts and secrets are added. The task keeps its first ${kept}.`);
  await withPhone(agent, options, async (phone) =>
    follow(phone, await resumeCall(phone, id, { facts, secrets }), options),
  );
}
