import { dirname, resolve } from "node:path";
import { type Agent, FileError } from "#agent";
import { type Call, causeOf, VirtualClock } from "#core";
import { isEnglish } from "#language";
import { ScriptedCaller, SimulatedCarrier } from "#simulator";
import { DEFAULT_VOICE } from "#voice";
import { readChannel } from "./audio-file.ts";
import { say } from "./say.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import { Server } from "./server.ts";
import type { Performance, Stage } from "./stage.ts";
import { embeddedVoiceName, hostedVoiceOf } from "./voices.ts";

async function callerAudio(
  { value, file, locate }: ScenarioFile,
  agent: Agent,
  { speech, clock, env = {} }: Pick<Stage, "speech" | "clock" | "env">,
) {
  const name = value.voice ?? (embeddedVoiceName(agent) === "john" ? DEFAULT_VOICE : "john");
  const load = () => (isEnglish(agent.language) ? speech.voice(clock, name) : hostedVoiceOf(agent, env, clock));
  const voice = value.steps.some((step) => step.say) ? await load() : undefined;
  return Promise.all(
    value.steps.map(async (step, index) => {
      if (voice && step.say) return (await say(voice, step.say)).samples;
      if (!step.clip) return undefined;
      return readChannel(resolve(dirname(file), step.clip), step.channel).catch((error: unknown) => {
        throw new FileError([`${locate(["steps", index, "clip"])}: ${causeOf(error)}`]);
      });
    }),
  );
}

/** A real server takes a call from the simulated carrier. */
export async function takeCall({
  scenario,
  host,
  clock,
  others,
  speech,
  env,
  store,
  onEvent,
}: Stage): Promise<Performance> {
  const { agent } = host;
  const { steps, from, vars, latencyMs } = scenario.value;
  const audio = await callerAudio(scenario, agent, { speech, clock, env });
  let onAnswer: (call: Call) => void = () => {};
  const answered = new Promise<Call>((resolveCall) => {
    onAnswer = resolveCall;
  });
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: () => others });
  const parts = { agents: [agent], hostOf: async () => host, store, twilio: carrier.settings, clock, onEvent };
  const server = await Server.start({ ...parts, host: "127.0.0.1", port: 0, onCall: onAnswer });
  try {
    const farEnd = await carrier.dial(server.url, { from, to: agent.numbers[0], vars, latencyMs });
    const call = await answered;
    const finished = Promise.all([new ScriptedCaller(farEnd, call, clock).play(steps, audio), call.ended]);
    const [played] = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    const spoken = played.filter((_, index) => audio[index] ?? steps[index]?.press);
    const delaysMs = spoken.flatMap(({ delayMs = Infinity }) => (delayMs < Infinity ? delayMs : []));
    return { call, farEnd, played, delaysMs, violations: farEnd.violations };
  } finally {
    await carrier.close();
    await server.close();
  }
}
