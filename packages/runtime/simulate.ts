import { FileError } from "#agent";
import { type CallEvent, ERRAND_TOOL, type ErrandReport, type Outcome, reportOf } from "#core";
import { suggestion } from "#language";
import { judge, recipient } from "#simulator";
import { evidenceOf, faultsOf } from "./evidence.ts";
import { loadAgent } from "./load-agent.ts";
import { checkCauses } from "./review/causes.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import { hostFor } from "./scenario-host.ts";
import { takeCall } from "./simulated-caller.ts";
import { runErrand } from "./simulated-errand.ts";
import type { SimulateOptions, Stage } from "./stage.ts";

export type { SimulateOptions };

export interface SimulationResult {
  name: string;
  file: string;
  /** Each names its line of the scenario. With none, the scenario passed. */
  failures: string[];
  /** What the result must be read with, such as that a hosted voice failed. */
  notes: string[];
  outcome: Outcome;
  /** For an errand. */
  report?: ErrandReport;
  /** For each line or key press that was answered, the time from its end to the first audible frame. */
  delaysMs: number[];
  log: readonly CallEvent[];
  /** The caller's channel and the agent's. */
  recording: Float32Array[];
}

export function unknownTool(name: string, known: readonly string[]): string | undefined {
  return known.includes(name) ? undefined : `unknown tool "${name}". ${suggestion(name, known)}`;
}

export function checkToolNames({ value, locate }: ScenarioFile, known: readonly string[]): void {
  const mentions = [
    ...Object.entries(value.tools).flatMap(([name, stubs]) =>
      [name, ...stubs.flatMap(({ afterTool }) => afterTool ?? [])].map((each) => ({
        name: each,
        path: ["tools", name],
      })),
    ),
    ...[
      ...value.steps.map(({ expect }, index) => ({ expect, at: ["steps", index] })),
      { expect: value.expect, at: [] },
    ].flatMap(({ expect, at }) => expect?.tools.map(({ name }) => ({ name, path: [...at, "expect", "tools"] })) ?? []),
  ];
  const problems = mentions
    .filter(({ name }) => !known.includes(name))
    .map(({ name, path }) => `${locate(path)}: ${unknownTool(name, known)}`);
  if (problems.length > 0) throw new FileError(problems);
}

/** Runs one scenario, with a fresh copy of the agent. */
export async function simulate(
  folder: string,
  scenario: ScenarioFile,
  options: SimulateOptions,
): Promise<SimulationResult> {
  const { speech, env = process.env } = options;
  const { value: script, name, file, locate } = scenario;
  checkCauses(scenario);
  const { notes, ...hosted } = await hostFor(await loadAgent(folder), script, options);
  const { host, clock } = hosted;
  try {
    checkToolNames(scenario, [...host.toolkit.byName.keys(), ...(script.errand ? Object.values(ERRAND_TOOL) : [])]);
    const others = script.transferAnswered ? recipient(clock) : "no_answer";
    const stage: Stage = { ...options, env, scenario, ...hosted, others };
    const { call, farEnd, violations, delaysMs, ...evidence } = await (script.errand
      ? runErrand(stage, script.errand)
      : takeCall(stage));

    const { log } = call;
    const { recording } = farEnd;
    const failures = [
      ...(await judge(script, { ...evidence, ...evidenceOf({ log, recording }, speech) })).map(
        ({ path, message }) => `${locate(path)}: ${message}`,
      ),
      ...[...violations, ...faultsOf(log)].map((message) => `${file}: ${message}`),
    ];
    const report = script.errand && reportOf(log);
    return { name, file, failures, notes: notes.all, outcome: await call.ended, report, delaysMs, log, recording };
  } finally {
    await host.close();
  }
}
