import { isDeepStrictEqual } from "node:util";
import { type CallEvent, type Json, reportOf } from "#core";
import { valueAt } from "#language";
import type { PlayedStep } from "./caller.ts";
import { includesPhrase } from "./phrases.ts";
import type { Expectations, Scenario } from "./scenario.ts";

export interface Failure {
  /** Where the expectation stands in the scenario. */
  path: PropertyKey[];
  message: string;
}

/** YAML cannot tell the digits 94110 from the number. */
function isEqual(actual: unknown, expected: unknown): boolean {
  return isDeepStrictEqual(actual, expected) || (typeof expected === "number" && actual === String(expected));
}

/** Whether the arguments include these. */
export function hasArgs(actual: Json, expected: Record<string, unknown>): boolean {
  return Object.entries(expected).every(([key, value]) => isEqual(valueAt(actual, key), value));
}

function toolFailures(expected: Expectations["tools"], events: readonly CallEvent[]): string[] {
  const runs = events.filter((event) => event.type === "tool_start");
  return expected.flatMap(({ name, args, times }) => {
    const named = runs.filter((run) => run.name === name);
    const matching = named.filter((run) => hasArgs(run.args, args));
    // A look-up may be made again for each pause in a turn, so only "never" limits it.
    const isEnough = times > 0 && matching.length > times && matching.every(({ readOnly }) => readOnly);
    if (matching.length === times || isEnough) return [];
    const wanted = `${name}${Object.keys(args).length > 0 ? ` ${JSON.stringify(args)}` : ""}`;
    const actual = named.map((run) => JSON.stringify(run.args)).join(", ");
    return [
      `expected ${wanted} to run ${times === 1 ? "once" : `${times} times`}, but it ${actual ? `ran with ${actual}` : "never ran"}.`,
    ];
  });
}

/** What a call left behind, besides its log. */
export interface Evidence {
  log: readonly CallEvent[];
  played: readonly PlayedStep[];
  /** Each request to the model, with the length of the log when it was made. */
  requests: readonly { text: string; logIndex: number }[];
  /** What diagnosis finds in the log, each with its place there. */
  findings: readonly { cause: string; index: number; what: string }[];
  /** What a recogniser makes of the audio that reached the caller between two times. */
  listen(fromMs: number, toMs: number): Promise<string>;
  /** On an errand: what the company made of the agent's audio. */
  companyHeard?: string;
}

interface Stretch {
  /** Indices into the log. */
  from: number;
  to: number;
  delaysMs: readonly (number | undefined)[];
}

function missing(phrases: readonly string[], text: string, wanted: string, found: string): string[] {
  return phrases
    .filter((phrase) => !includesPhrase(text, phrase))
    .map((phrase) => `expected ${wanted} "${phrase}", but ${found} ${text ? `"${text}"` : "nothing"}`);
}

async function failuresOf(
  expected: Expectations | undefined,
  evidence: Evidence,
  stretch: Stretch,
  path: PropertyKey[],
): Promise<Failure[]> {
  if (!expected) return [];
  const { log } = evidence;
  const { from, to, delaysMs } = stretch;
  const events = log.slice(from, to);
  const requests = evidence.requests.filter(({ logIndex }) => logIndex >= from && logIndex <= to);
  const isSeen = (phrase: string) => requests.some(({ text }) => text.includes(phrase));
  const audio =
    expected.audible.length > 0 ? await evidence.listen(log[from]?.atMs ?? 0, log[to]?.atMs ?? Infinity) : "";
  const agent = events.flatMap((event) => (event.type === "utterance_end" && event.heard) || []).join(" ");
  const caller = events.flatMap((event) => (event.type === "turn" ? event.text : [])).join(" ");
  const outcome = events.find((event) => event.type === "call_end")?.outcome;
  const slowestMs = Math.max(0, ...delaysMs.map((delayMs) => delayMs ?? 0));
  const took = slowestMs === Infinity ? "none came" : `one took ${slowestMs} ms`;
  const { status, summary, notes } = reportOf(log);
  const keys = events.flatMap((event) => (event.type === "choice" && event.keys) || []).join(", ");
  const messages: Record<keyof Expectations, string[]> = {
    status:
      (expected.status ?? status) === status
        ? []
        : [`expected the status ${expected.status}, but it was ${status}: ${summary}`],
    fields: Object.entries(expected.fields ?? {})
      .filter(([name, value]) => !isEqual(notes.fields[name], value))
      .map(
        ([name, value]) =>
          `expected ${name} to be ${JSON.stringify(value)}, but it was ${JSON.stringify(notes.fields[name]) ?? "not noted"}.`,
      ),
    keys:
      (expected.keys?.join(", ") ?? keys) === keys
        ? []
        : [`expected the keys ${expected.keys?.join(", ")}, but they were ${keys || "none"}.`],
    companyHears: missing(expected.companyHears ?? [], evidence.companyHeard ?? "", "the company to hear", "it heard"),
    says: missing(expected.says, agent, "the agent to say", "it said"),
    audible: missing(expected.audible, audio, "the audio to hold", "it held"),
    neverSays: expected.neverSays
      .filter((phrase) => includesPhrase(agent, phrase))
      .map((phrase) => `the agent said "${phrase}".`),
    hears: missing(expected.hears, caller, "the agent to hear", "it heard"),
    modelSees: expected.modelSees
      .filter((phrase) => !isSeen(phrase))
      .map((phrase) => `no request to the model held "${phrase}".`),
    modelNeverSees: expected.modelNeverSees.filter(isSeen).map((phrase) => `a request to the model held "${phrase}".`),
    neverFinds: evidence.findings
      .filter(({ cause, index }) => expected.neverFinds.includes(cause) && index >= from && index < to)
      .map(({ cause, what }) => `expected no ${cause}, but ${what}`),
    tools: toolFailures(expected.tools, events),
    withinMs:
      slowestMs > (expected.withinMs ?? Infinity)
        ? [`expected an answer within ${expected.withinMs} ms, but ${took}.`]
        : [],
    outcome:
      (expected.outcome ?? outcome) === outcome
        ? []
        : [`expected the outcome ${expected.outcome}, but it was ${outcome}.`],
  };
  return Object.entries(messages).flatMap(([key, list]) => list.map((message) => ({ path: [...path, key], message })));
}

/** Holds a finished call against its scenario. A step's expectations cover the time until the caller next acts. */
export async function judge(scenario: Pick<Scenario, "steps" | "expect">, evidence: Evidence): Promise<Failure[]> {
  const { log, played } = evidence;
  const failures: Failure[] = [];
  for (const [index, { from, to, delayMs }] of played.entries()) {
    const stretch = { from, to, delaysMs: [delayMs] };
    failures.push(...(await failuresOf(scenario.steps[index]?.expect, evidence, stretch, ["steps", index, "expect"])));
  }
  // A call may end while the caller has only silence left.
  if (scenario.steps.slice(played.length).some(({ waitMs, expect }) => waitMs === undefined || expect)) {
    failures.push({ path: ["steps", played.length], message: "the call ended before this step." });
  }
  // Over a whole call, a line that rightly gets no answer, such as "mm-hm", is not a slow one.
  const delaysMs = played.map(({ delayMs }) => delayMs).filter(Number.isFinite);
  return [
    ...failures,
    ...(await failuresOf(scenario.expect, evidence, { from: 0, to: log.length, delaysMs }, ["expect"])),
  ];
}
