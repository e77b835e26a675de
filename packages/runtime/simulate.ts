import { FileError } from "#agent";
import { type CallEvent, ERRAND_TOOL, type ErrandReport, type Outcome, realClock, reportOf, VirtualClock } from "#core";
import { suggestion } from "#language";
import { judge, recipient, scriptedModel, stubbedTools } from "#simulator";
import { evidenceOf, faultsOf } from "./evidence.ts";
import { Host } from "./host.ts";
import { loadAgent } from "./load-agent.ts";
import { Notes } from "./notes.ts";
import { checkCauses } from "./review/causes.ts";
import type { ScenarioFile } from "./scenario-files.ts";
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

function checkToolNames({ value, locate }: ScenarioFile, known: readonly string[]): void {
  const mentions = [
    ...Object.keys(value.tools).map((name) => ({ name, path: ["tools", name] })),
    ...[
      ...value.steps.map(({ expect }, index) => ({ expect, at: ["steps", index] })),
      { expect: value.expect, at: [] },
    ].flatMap(({ expect, at }) => expect?.tools.map(({ name }) => ({ name, path: [...at, "expect", "tools"] })) ?? []),
  ];
  const problems = mentions
    .filter(({ name }) => !known.includes(name))
    .map(({ name, path }) => `${locate(path)}: unknown tool "${name}". ${suggestion(name, known)}`);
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
  const loaded = await loadAgent(folder);
  const agent = { ...loaded, instructions: [loaded.instructions, options.feedback].filter(Boolean).join("\n\n") };
  const notes = new Notes();
  const clock = options.realTime || script.realTime === true ? realClock(script.now) : new VirtualClock(script.now);
  const host = await Host.prepare(agent, {
    ...notes.reporters,
    speech,
    clock,
    env,
    standIn: script.model && scriptedModel(script.model, clock),
    wrapTools: (tools) => stubbedTools(script, tools, clock),
  });
  try {
    checkToolNames(scenario, [...host.toolkit.byName.keys(), ...(script.errand ? Object.values(ERRAND_TOOL) : [])]);
    const others = script.transferAnswered ? recipient(clock) : "no_answer";
    const stage: Stage = { ...options, env, scenario, host, clock, others };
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
