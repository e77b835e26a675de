import type { Environment } from "../environment.ts";
import { loadScenarios } from "../scenario-files.ts";
import { type SimulationResult, simulate } from "../simulate.ts";
import { testSpeech } from "./models.ts";

/** Runs a scenario, given by its name in the agent's folder or by its file. It throws if the scenario fails. */
export async function runScenario(agent: string, name: string, env?: Environment): Promise<SimulationResult> {
  const [scenario, ...others] = await loadScenarios(agent, [name]);
  if (!scenario || others.length > 0) throw new Error(`${name} holds several scenarios. Name one.`);
  const result = await simulate(agent, scenario, { speech: testSpeech(), env });
  if (result.failures.length > 0) throw new Error(result.failures.join("\n"));
  return result;
}
