import { isReadOnly } from "#agent";
import type { CallEvent } from "#core";
import { plainWords } from "#language";
import type { Cause } from "#learning";
import { scenarioFromCall, scenarioText } from "../replay/scenario-from-call.ts";
import type { ScenarioInput } from "../scenario-files.ts";
import type { Case } from "./advice.ts";
import type { Diagnosis } from "./views.ts";

/** The fault lies in the tool, so the scenario must run it. */
const OF_TOOL: readonly Cause[] = ["slow_tool", "failing_tool", "dead_end", "tool_loop"];
/** The model is not at fault, so it can answer as it did. */
const KEEPS_MODEL: readonly Cause[] = ["slow_tool", "failing_tool", "early_reply", "slow_voice"];
/** A fix must not merely turn one of these into another. */
const MISSES: readonly Cause[] = ["not_understood", "missing_skill", "missing_answer"];
const REAL_TIME: Partial<Record<Cause, ScenarioInput["realTime"]>> = {
  slow_tool: "tools",
  slow_model: true,
  slow_voice: true,
};
/** Longer than a silence must be to count. */
const SILENCE_MS = 4000;
const GOES_ON_MS = 450;

/** A scenario's menu cannot answer a key, so it ends where the agent first chose, and a person names the right one. */
function atMenu({ log, finding }: Case): { log: CallEvent[]; expect: ScenarioInput["expect"] } {
  const at = log.findIndex(
    (event) => event.type === "choice" && plainWords(event.prompt) === plainWords(finding.subject),
  );
  const earlier = log.slice(0, at).flatMap((event) => (event.type === "choice" && event.keys) || []);
  const end = { type: "call_end", outcome: "caller_left", atMs: (log[at]?.atMs ?? 0) + SILENCE_MS } as const;
  return { log: [...log.slice(0, at + 1), end], expect: { keys: [...earlier, "FILL IN"] } };
}

/** The caller goes on after their own pause, whether or not the agent has begun. */
function afterPause({ log, finding }: Case): { afterMs: number; interruptAfterMs: undefined } {
  const waitedMs = log.slice(0, finding.index).findLast((event) => event.type === "speak_end")?.quietMs ?? 0;
  // A simulated agent takes no time to reply, and a caller who went on much later would only be breaking in.
  return { afterMs: Math.min(finding.lengthMs ?? 0, waitedMs + GOES_ON_MS), interruptAfterMs: undefined };
}

/** The call as far as its fault, with no expectation but that the fault is gone. */
export function regressionOf(found: Case, name: string): Pick<Diagnosis, "scenario" | "changesState"> {
  const { agent, finding } = found;
  const { cause, subject } = finding;
  const menu = cause === "menu_loop" ? atMenu(found) : undefined;
  const { steps: logged = [], tools: stubs, model, expect: _, ...rest } = scenarioFromCall(menu?.log ?? found.log);
  const real = OF_TOOL.includes(cause) ? subject : undefined;
  const changing = agent.tools.filter((tool) => !isReadOnly(tool)).map((tool) => tool.name);
  // Once the fault is fixed, the call may go on to a change that it never reached.
  const all = { ...Object.fromEntries(changing.map((tool) => [tool, { result: null }])), ...stubs };
  const tools = Object.entries(all).filter(([tool]) => tool !== real);

  const neverFinds = MISSES.includes(cause) ? [...MISSES] : cause;
  // A call that no longer reaches the tool shows nothing.
  const expect = { ...(real && cause !== "tool_loop" && cause !== "dead_end" && { tools: real }), neverFinds };
  const steps = logged.map(({ expect: _, ...step }) => step);
  const last = steps.findLast((step) => step.say);
  if (last && cause === "early_reply") Object.assign(last, afterPause(found));
  const overall = menu?.expect ?? (cause === "failed_errand" ? { status: "done" as const } : expect);
  const scenario: ScenarioInput = {
    ...rest,
    name,
    realTime: REAL_TIME[cause],
    steps: rest.errand
      ? steps
      : [
          ...steps.slice(0, -1),
          { ...steps.at(-1), expect },
          ...(cause === "silent_model" ? [{ waitMs: SILENCE_MS }] : []),
        ],
    expect: rest.errand && overall,
    tools: tools.length > 0 ? Object.fromEntries(tools) : undefined,
    // The logged replies look for what the tool answered before it was fixed.
    model: KEEPS_MODEL.includes(cause) ? model?.concat(real ? { afterTool: real, say: "Done." } : []) : undefined,
  };
  const isChange = found.log.some((event) => event.type === "tool_start" && event.name === real && !event.readOnly);
  return { scenario: scenarioText(scenario), changesState: isChange ? real : undefined };
}
