import { isDeepStrictEqual } from "node:util";
import {
  type Assignment,
  type CallEvent,
  type Clock,
  ERRAND_TOOL,
  type Errand,
  type Json,
  type Line,
  type Owner,
  sleep,
  type Toolbox,
  type ToolRequest,
  type ToolResult,
} from "#core";
import { valueAt } from "#language";
import { BUILT_IN_TOOLS } from "../built-in-tools.ts";
import { likeliest } from "./logged-model.ts";
import { mapTexts, placeholdersOf, standInDigits, standInsFor } from "./secrets.ts";

const OWNER_SECRET_LENGTH = 6;

export interface LoggedRun {
  name: string;
  args: Json;
  readOnly: boolean;
  result: ToolResult;
  tookMs: number;
  /** The loop gave up on it, so the result is not the tool's own. */
  abandoned: boolean;
  /** How many changes had been begun before it, and by which tool the latest. */
  place: number;
  after?: string;
}

/** The runs that ended, with made-up digits for the far side's secrets. */
export function runsOf(log: readonly CallEvent[]): LoggedRun[] {
  const reveal = standInsFor(log);
  const starts = new Map<number, Omit<LoggedRun, "result" | "tookMs" | "abandoned"> & { atMs: number }>();
  const runs = new Map<number, LoggedRun>();
  const changes: string[] = [];
  for (const event of log) {
    if (event.type === "tool_start") {
      const { name, args, readOnly, atMs } = event;
      starts.set(event.run, { name, args, readOnly, atMs, place: changes.length, after: changes.at(-1) });
      if (!readOnly) changes.push(name);
    }
    const start = (event.type === "tool_result" || event.type === "tool_abandon") && starts.get(event.run);
    if (!start) continue;
    const { atMs, ...run } = start;
    const ending = { result: event.result, tookMs: event.atMs - atMs, abandoned: event.type === "tool_abandon" };
    runs.set(event.run, mapTexts({ ...run, ...ending }, reveal));
  }
  return [...runs.values()];
}

export interface LoggedToolsParts {
  clock: Clock;
  /** The replay's own log, as it grows. */
  log: readonly CallEvent[];
  /** Whether look-ups are left to the tools. */
  live: boolean;
  onUnanswered(request: ToolRequest): void;
}

/** Answers a request that the log has seen. The built-in look-ups are part of the agent, and always run. */
export function loggedTools(runs: readonly LoggedRun[], real: Toolbox, parts: LoggedToolsParts): Toolbox {
  const used = new Set<LoggedRun>();
  let place = 0;
  return {
    async run(request, context) {
      const { name, args } = request;
      const start = parts.log.findLast((event) => event.type === "tool_start" && event.name === name);
      const isLookup = valueAt(start, "readOnly") === true;
      if (isLookup && (parts.live || BUILT_IN_TOOLS.includes(name))) return real.run(request, context);
      const same = runs.filter((run) => run.name === name && isDeepStrictEqual(run.args, args));
      const logged = likeliest(same, isLookup ? place : place++, used, ({ abandoned }) => !abandoned);
      if (!logged) {
        parts.onUnanswered(request);
        return real.run(request, context);
      }
      if (logged.tookMs > 0) await sleep(parts.clock, logged.tookMs, context.signal);
      return logged.result;
    },
  };
}

const ownerSecretOf = (placeholder: string) =>
  standInDigits(Number(placeholder.replace(/\D/g, "")), OWNER_SECRET_LENGTH);

export function madeUpSecrets({ secrets }: Errand): Errand["secrets"] {
  return mapTexts(secrets, ownerSecretOf);
}

/** The owner's logged answers, by the fact that was asked for. */
export function ownerAnswersOf(runs: readonly LoggedRun[]) {
  return runs
    .filter(({ name }) => name === ERRAND_TOOL.askOwner)
    .map(({ args, result, tookMs }) => {
      const value = result.status === "ok" ? String(result.value) : undefined;
      const [placeholder] = placeholdersOf(value ?? "");
      return {
        fact: String(valueAt(args, "fact")),
        tookMs,
        answer: placeholder ? { secret: ownerSecretOf(placeholder) } : value,
      };
    });
}

/** The errand of an outbound call, with made-up secrets, and an owner who is never really asked or told anything. */
export function loggedAssignment(log: readonly CallEvent[], clock: Clock): Assignment | undefined {
  const { errand, ringBack } = log.find((event) => event.type === "call_start") ?? {};
  if (!errand) return undefined;
  const answers = ownerAnswersOf(runsOf(log));
  const owner: Owner = {
    async ask({ fact }, signal) {
      const logged = answers.find((each) => each.fact === fact);
      await sleep(clock, logged?.tookMs ?? 0, signal);
      return logged?.answer;
    },
    async optOut() {},
  };
  return { errand: { ...errand, secrets: madeUpSecrets(errand) }, owner, ringBack };
}

/** Keys and transfers go as they did, and reach nobody. A transfer that the log does not have connects at once. */
export function loggedLine(log: readonly CallEvent[], clock: Clock): Pick<Line, "press" | "transfer"> {
  const ends: { event: Extract<CallEvent, { type: "pressed" | "transfer_end" }>; tookMs: number }[] = [];
  let startMs = 0;
  for (const event of log) {
    if (event.type === "choice" || event.type === "transfer_start") startMs = event.atMs;
    if (event.type === "pressed" || event.type === "transfer_end") ends.push({ event, tookMs: event.atMs - startMs });
  }
  const next = async (type: "pressed" | "transfer_end") => {
    const index = ends.findIndex(({ event }) => event.type === type);
    const [end] = index < 0 ? [] : ends.splice(index, 1);
    await sleep(clock, end?.tookMs ?? 0);
    if (end?.event.error) throw new Error(end.event.error);
    return end?.event;
  };
  return {
    press: async () => void (await next("pressed")),
    transfer: async () => (valueAt(await next("transfer_end"), "connected") === false ? "unanswered" : "connected"),
  };
}
