import type { z } from "zod";
import { type Agent, check } from "#agent";
import { type Call, type CallEvent, type Outcome, VirtualClock } from "#core";
import { type FarEnd, ScriptedCaller, scenarioSchema } from "#simulator";
import { CallerLines } from "../caller-lines.ts";
import type { Environment } from "../environment.ts";
import { loadAgent } from "../load-agent.ts";
import { accountOf, type ToolCallMade } from "../replay/account.ts";
import { directLine } from "../replay/direct-line.ts";
import { hostFor } from "../scenario-host.ts";
import { checkToolNames, unknownTool } from "../simulate.ts";
import type { Stage } from "../stage.ts";
import { testSpeech } from "./models.ts";

const settingsSchema = scenarioSchema.pick({
  ...{ now: true, from: true, vars: true, voice: true, model: true, tools: true, transferAnswered: true },
  ...{ exactWords: true, backchannels: true, noise: true, echo: true, loss: true, seed: true },
});

/** Besides `agent` and `env`, these are a scenario's keys. */
export interface SimulatedCallOptions extends z.input<typeof settingsSchema> {
  /** Its folder, or what `loadAgent` gives. From a folder, its tools are loaded afresh. */
  agent: string | Agent;
  env?: Environment;
}

/** A call on a virtual clock, which stands still between one step and the next. */
export class SimulatedCall {
  /** The length of the log when the caller last acted. */
  #from = 0;

  private constructor(
    private readonly stage: Stage,
    private readonly lines: CallerLines,
    private readonly call: Call,
    private readonly farEnd: FarEnd,
    private readonly caller: ScriptedCaller,
  ) {}

  static async start({ agent, env, ...given }: SimulatedCallOptions): Promise<SimulatedCall> {
    const checked = check(settingsSchema, given);
    if ("problems" in checked) throw new Error(checked.problems.map(({ message }) => message).join("\n"));
    const value = { ...scenarioSchema.parse({}), ...checked.value };
    const scenario = { value, name: "", file: "simulatedCall", locate: () => "simulatedCall" };
    const options = { speech: testSpeech(), env };
    const hosted = await hostFor(typeof agent === "string" ? await loadAgent(agent) : agent, value, options);
    const stage: Stage = { ...options, ...hosted, scenario, others: "failed" };
    const { host, clock, prompter } = stage;
    try {
      checkToolNames(scenario, [...host.toolkit.byName.keys()]);
      const lines = new CallerLines(stage);
      const [backchannels, conditions] = await Promise.all([lines.backchannels(), lines.conditions()]);
      const transfer = async () => (value.transferAnswered ? "connected" : "unanswered");
      const { call, farEnd } = await directLine({ line: { transfer } })(stage, value);
      farEnd.conditions = conditions;
      void call.ended.then(() => host.close());
      const caller = new ScriptedCaller({ farEnd, call, clock, prompter, backchannels });
      return new SimulatedCall(stage, lines, call, farEnd, caller);
    } catch (error) {
      await host.close();
      throw error;
    }
  }

  get log(): readonly CallEvent[] {
    return this.call.log;
  }

  /** Once the call is over. */
  get outcome(): Outcome | undefined {
    return this.log.findLast((event) => event.type === "call_end")?.outcome;
  }

  /** Each line as "agent: …", "caller: …" or "tool: …". The agent's hold only what the caller has heard. */
  get transcript(): string[] {
    return accountOf(this.log).lines.map(({ who, text }) => `${who}: ${text}`);
  }

  /** The runs of one tool so far, or of all. */
  toolRuns(name?: string): ToolCallMade[] {
    const problem = name && unknownTool(name, [...this.stage.host.toolkit.byName.keys()]);
    if (problem) throw new Error(problem);
    return accountOf(this.log).toolCalls.filter((run) => !name || run.name === name);
  }

  /** Speaks once the agent has finished, and resolves as its answer begins. */
  say(text: string): Promise<void> {
    return this.#take({}, text);
  }

  /** Speaks over the agent, this long after its speech began. */
  interrupt({ afterMs }: { afterMs: number }, text: string): Promise<void> {
    return this.#take({ interruptAfterMs: afterMs }, text);
  }

  press(keys: string): Promise<void> {
    return this.#take({ press: keys });
  }

  /** Stays silent. */
  wait(durationMs: number): Promise<void> {
    return this.#run(this.caller.waiter.until(() => false, durationMs));
  }

  /** Lets the agent finish, and gives all that it has said since the caller last acted. */
  async reply(): Promise<string> {
    await this.#run(this.caller.waiter.untilFinished());
    const ends = this.log.slice(this.#from).filter((event) => event.type === "utterance_end");
    return ends.flatMap(({ heard }) => heard || []).join(" ");
  }

  async hangUp(): Promise<Outcome> {
    this.farEnd.hangUp();
    return this.#run(this.call.ended);
  }

  async #take(step: Parameters<ScriptedCaller["take"]>[0], text?: string): Promise<void> {
    const { caller } = this;
    const line = text === undefined ? undefined : await this.lines.spoken(text);
    if (!(await this.#run(caller.take(step, line))))
      throw new Error(
        `The call had ended (${this.outcome}) before "${text ?? step.press}".\n${this.transcript.join("\n")}`,
      );
    this.#from = this.log.length;
    await this.#run(caller.waiter.untilFinished(undefined, () => caller.onsetMs !== undefined));
  }

  #run<Result>(work: Promise<Result>): Promise<Result> {
    const { clock } = this.stage;
    return clock instanceof VirtualClock ? clock.run(work) : work;
  }
}

/** Calls an agent, with real audio and real speech models. */
export function simulatedCall(options: SimulatedCallOptions): Promise<SimulatedCall> {
  return SimulatedCall.start(options);
}
