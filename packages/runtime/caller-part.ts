import { FileError, modelSchema } from "#agent";
import { type Call, type ChatModel, causeOf } from "#core";
import { type FarEnd, GoalCaller, ScriptedCaller } from "#simulator";
import { CallerLines } from "./caller-lines.ts";
import { endpointsOf } from "./language-model.ts";
import type { Performance, Stage } from "./stage.ts";

type Part = Pick<Performance, "played" | "delaysMs" | "violations">;

async function callerModelOf({ scenario, host, clock, env = {} }: Stage): Promise<ChatModel | undefined> {
  const { caller } = scenario.value;
  if (!caller) return undefined;
  const own = { model: caller.model, locate: (path: readonly PropertyKey[]) => scenario.locate(["caller", ...path]) };
  const settings = caller.model ? own : { ...host.agent, model: host.agent.model || modelSchema.parse({}) };
  const [endpoint] = await endpointsOf({ ...settings, model: settings.model ?? false, language: "en" }, { env, clock });
  if (endpoint) return endpoint.model;
  throw new FileError([
    `${scenario.locate(["caller"])}: a caller with a goal needs a language model. Name one under "model" here, or in SEALINE_MODEL.`,
  ]);
}

/** Makes a scenario's far side ready. It takes its steps, and then follows its goal if it has one. */
export async function callerPartOf(stage: Stage): Promise<(call: Call, farEnd: FarEnd) => Promise<Part>> {
  const { scenario, clock, prompter, signal } = stage;
  const { steps, caller: aim } = scenario.value;
  const lines = new CallerLines(stage);
  const [model, sounds, backchannels, conditions] = await Promise.all([
    callerModelOf(stage),
    Promise.all(steps.map((step, index) => lines.of(step, index))),
    lines.backchannels(),
    lines.conditions(),
  ]);

  async function pursue(player: GoalCaller, caller: ScriptedCaller, farEnd: FarEnd, turns: number): Promise<string[]> {
    for (let turn = 0; turn < turns; turn++) {
      await caller.waiter.untilFinished();
      if (farEnd.ending) return [];
      const { say, press, hangUp } = await player.next();
      if (say) await caller.take({ afterMs: 0 }, await lines.spoken(say));
      if (press) await caller.take({ afterMs: 0, press });
      if (hangUp) return [];
    }
    return [`the caller had not finished after ${turns} turns.`];
  }

  return async (call, farEnd) => {
    farEnd.conditions = conditions;
    const hangUp = () => farEnd.hangUp();
    if (signal?.aborted) hangUp();
    signal?.addEventListener("abort", hangUp);
    const caller = new ScriptedCaller({ farEnd, call, clock, prompter, backchannels });
    const player = aim && model && new GoalCaller(aim.goal, model, call.log);
    for (const [index, step] of steps.entries()) {
      if (!(await caller.take(step, sounds[index]))) break;
      if (step.say) player?.said(step.say);
    }
    const problems = player
      ? await pursue(player, caller, farEnd, aim.turns).catch((error) => [
          `the caller's model failed: ${causeOf(error)}`,
        ])
      : [];
    const played = await caller.finish();
    signal?.removeEventListener("abort", hangUp);
    const spoken = played.filter((_, index) => index >= steps.length || (sounds[index] ?? steps[index]?.press));
    const delaysMs = spoken.flatMap(({ delayMs = Infinity }) => (delayMs < Infinity ? delayMs : []));
    return { played, delaysMs, violations: [...farEnd.violations, ...problems] };
  };
}
