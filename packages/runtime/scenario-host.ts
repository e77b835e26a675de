import type { Agent } from "#agent";
import { type Clock, realClock, VirtualClock } from "#core";
import { Prompter, type Scenario, scriptedModel, stubbedTools } from "#simulator";
import { Host } from "./host.ts";
import { Notes } from "./notes.ts";
import { withPerception } from "./replay/shared-speech.ts";
import type { SimulateOptions } from "./stage.ts";

export interface ScenarioHost {
  host: Host;
  clock: Clock;
  /** For a scenario with `exactWords`. */
  prompter?: Prompter;
  notes: Notes;
}

/** An agent ready for a scenario: on its clock, with its stubs and its scripted model. */
export async function hostFor(agent: Agent, script: Scenario, options: SimulateOptions): Promise<ScenarioHost> {
  const { speech, env = process.env, feedback } = options;
  const clock = options.realTime || script.realTime === true ? realClock(script.now) : new VirtualClock(script.now);
  const prompter = script.exactWords ? new Prompter(clock) : undefined;
  const notes = new Notes();
  const instructions = [agent.instructions, feedback].filter(Boolean).join("\n\n");
  const host = await Host.prepare(
    { ...agent, instructions },
    {
      ...notes.reporters,
      speech: prompter
        ? withPerception(speech, (_, limits) => speech.perception(clock, limits, async () => prompter))
        : speech,
      clock,
      env,
      standIn: script.model && scriptedModel(script.model, clock),
      wrapTools: (tools) => stubbedTools(script, tools, clock),
    },
  );
  return { host, clock, prompter, notes };
}
