import { READ_BACK, valueAt } from "#language";
import { ERRAND_TOOL } from "../errand/tools.ts";
import type { ToolRequest, ToolResult } from "../events.ts";
import { actionOf, admit } from "./gate.ts";
import { accept, noteDigits, objectionToRequest } from "./grounds.ts";
import type { ToolPolicy } from "./rules.ts";
import { say } from "./speech.ts";
import type { CallState, Generation, Step, ToolRun } from "./state.ts";

export function runningTools({ tools }: CallState): ToolRun[] {
  return tools.filter(({ status }) => status === "running");
}

export function isChangingState(state: CallState): boolean {
  return runningTools(state).some(({ readOnly }) => !readOnly);
}

function hasRunningTools(state: CallState, { id }: Generation): boolean {
  return runningTools(state).some((run) => run.generation === id);
}

export function awaitsTools(state: CallState, generation: Generation): boolean {
  return generation.requests.length > 0 || hasRunningTools(state, generation);
}

function settle({ state }: Step, run: ToolRun, result: ToolResult): void {
  run.status = result.status;
  state.tools = state.tools.filter(({ readOnly, status }) => !readOnly || status === "running");
}

/** A result that comes after its deadline still replaces "unknown". */
export function onToolResult(step: Step, id: number, result: ToolResult): void {
  const { state, effects } = step;
  const run = state.tools.find((candidate) => candidate.id === id);
  if (!run) return;
  settle(step, run, result);
  const { generation, far } = state;
  if (run.generation !== generation?.id) state.lateResults.count++;
  else if (run.announcement && result.status === "ok") {
    say(step, run.announcement, generation.id);
    generation.spoke = true;
  }
  if (far && result.status === "ok") noteDigits(far, JSON.stringify(result.value));
  const passed = result.status === "ok" && (valueAt(result.value, "verified") ?? result.value) === true;
  if (run.verifies && passed && !state.verified) {
    state.verified = true;
    effects.push({ type: "verified" });
  }
}

/** Stops look-ups whose results nobody will use: one generation's, or all. */
export function abandonLookups(step: Step, generation?: number): void {
  const result: ToolResult = { status: "failed", error: "It was no longer needed." };
  for (const run of runningTools(step.state)) {
    if (!run.readOnly || (generation ?? run.generation) !== run.generation) continue;
    step.effects.push({ type: "tool_abandon", run: run.id, result });
    settle(step, run, result);
  }
}

export function expireTools(step: Step): void {
  for (const run of runningTools(step.state)) {
    if (!step.due(run.dueMs)) continue;
    const error = `It gave no answer within ${run.limitMs / 1000} s.`;
    const result: ToolResult = { status: run.readOnly ? "failed" : "unknown", error };
    step.effects.push({ type: "tool_abandon", run: run.id, result });
    onToolResult(step, run.id, result);
  }
}

function start(step: Step, generation: Generation, request: ToolRequest, policy: ToolPolicy) {
  const { state, rules, nowMs, effects } = step;
  const { readOnly, verifies = false, limitMs = rules.limits.toolMs } = policy;
  const id = state.nextId++;
  state.tools.push({
    id,
    generation: generation.id,
    action: actionOf(request),
    readOnly,
    verifies,
    status: "running",
    dueMs: nowMs + limitMs,
    limitMs,
    announcement: request.name === ERRAND_TOOL.acceptOffer ? accept(step) : undefined,
  });
  generation.changedState ||= !readOnly;
  effects.push({
    type: "tool_start",
    run: id,
    generation: generation.id,
    readOnly,
    verified: state.verified,
    ...request,
  });
}

/** The gate reads the details back itself, so what the caller agrees to is exactly what will run. */
function askConsent(step: Step, generation: Generation, request: ToolRequest, readBack: string): void {
  const { state, effects } = step;
  for (const [index, held] of generation.requests.splice(0).entries()) {
    const error =
      index === 0 ? "Not run yet. The details are read to the caller, and it runs if they say yes." : "Not run.";
    effects.push({ type: "tool_refuse", generation: generation.id, error, ...held });
  }
  state.consent = { request, thinker: generation.thinker, heard: false };
  say(step, readBack, generation.id);
  Object.assign(generation, { phase: "done", spoke: true, question: readBack, expected: READ_BACK });
}

/** Takes the generation's requests to the gate in order, as far as it lets them through. */
export function startTools(step: Step, generation: Generation, turnIsOver: boolean): void {
  const { state, rules, effects } = step;
  for (let request = generation.requests[0]; request; request = generation.requests[0]) {
    const policy = rules.policyOf(request);
    const standing = {
      turnIsOver,
      verified: state.verified,
      verifyAttempts: rules.limits.verifyAttempts,
      runs: state.tools,
      objection: turnIsOver ? objectionToRequest(step, request) : undefined,
    };
    const verdict = admit(request, policy, standing);
    if (verdict.type === "wait") return;
    if (verdict.type === "ask") {
      const isLastWord = generation.phase === "between" && !hasRunningTools(state, generation);
      if (isLastWord) askConsent(step, generation, request, verdict.readBack);
      return;
    }
    generation.requests.shift();
    const record = { generation: generation.id, ...request };
    if (verdict.type === "run") start(step, generation, request, policy);
    else if (verdict.type === "repeat") effects.push({ type: "tool_repeat", of: verdict.of, ...record });
    else effects.push({ type: "tool_refuse", error: verdict.error, ...record });
  }
}
