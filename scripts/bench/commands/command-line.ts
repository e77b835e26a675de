import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { type Inputs, SIZES } from "./inputs.ts";
import type { Recorder, Timing } from "./table.ts";

const MAIN = resolve("dist/apps/cli/main.js");
const TICK_MS = 10;
/** No key, carrier or database of the developer's may take part. */
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(?:PATH|HOME|XDG_.*|SEALINE_MODELS_DIR)$/.test(name)),
);

/** Of the processes that have ended, with their model workers. */
function childrenCpuMs(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ").slice(13) ?? [];
  return (Number(user) + Number(system)) * TICK_MS;
}

async function run(cwd: string, args: string[], input: string): Promise<Timing> {
  const [startMs, startCpuMs] = [performance.now(), childrenCpuMs()];
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: ENV, stdio: ["pipe", "ignore", "pipe"] });
  child.stdin.end(input);
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`sealine ${args.join(" ")} failed: ${errors}`);
  return { ms: performance.now() - startMs, cpuMs: childrenCpuMs() - startCpuMs };
}

/** A word in capitals stands for one of the inputs. */
function timerOf({ folder, callId, taskId, text }: Inputs, record: Recorder) {
  const words: Record<string, string> = {
    CALL: callId,
    TASK: taskId,
    TEXT: text,
    ASSISTANT: resolve("examples/assistant"),
    GOAL: "Lower my internet bill",
    FACTS: resolve("examples/assistant/facts.yaml"),
  };
  return (command: string, input = "") => {
    const args = command.split(" ").map((word) => words[word] ?? word);
    return record(`sealine ${command}`, () => run(folder, args, input), { once: !command.endsWith("--help") });
  };
}

/** The commands that need no model. */
export async function timeRecordCommands(inputs: Inputs, record: Recorder): Promise<void> {
  const time = timerOf(inputs, record);
  if (inputs.size === SIZES.small) for (const command of ["--help", "campaign --help", "init new"]) await time(command);
  for (const command of [
    ...["calls", "calls --search zeppelin", "calls --limit 100000 --json", "calls CALL", "calls CALL --audio call.wav"],
    ...["messages", "tasks --limit 1000", "tasks TASK", "do-not-call add --file never.csv", "do-not-call"],
    ...["campaign agent list.csv --task Remind --dry-run", "do-not-call remove --file never.csv"],
    ...["learn agent", "approve agent", "forget +14155550150", "prune --call-days 380", "mcp agent"],
    "export agent --limit 500 --all --out calls.jsonl",
  ])
    await time(command);
}

export async function timeSpeechCommands(inputs: Inputs, record: Recorder): Promise<void> {
  const time = timerOf(inputs, record);
  for (const command of [
    ...["say TEXT --out said.wav", "hear said.wav", "search agent parking", "search agent permit", "simulate agent"],
    ...["replay agent seed1", "tune agent said.wav --dry-run", "diagnose agent --limit 500"],
  ])
    await time(command);
  await time("chat agent", "I would like to renew my garden permit\nFriday\n");
  await time("doctor agent");
  if (inputs.size === SIZES.small) await time("call ASSISTANT +14155550142 --task GOAL --facts FACTS --simulate");
}
