import { dirname, resolve } from "node:path";
import { type Agent, FileError } from "#agent";
import { type Call, causeOf, VirtualClock } from "#core";
import { isEnglish } from "#language";
import { type DialOptions, type FarEnd, ScriptedCaller, SimulatedCarrier } from "#simulator";
import { DEFAULT_VOICE } from "#voice";
import { readChannel } from "./audio-file.ts";
import { say } from "./say.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import { Server } from "./server.ts";
import type { Performance, Stage } from "./stage.ts";
import { embeddedVoiceName, hostedVoiceOf } from "./voices.ts";

type Voices = Pick<Stage, "speech" | "clock" | "env">;

/** A voice in the agent's language. Unless it is named, it is not the agent's own. */
export function callerVoiceOf(agent: Agent, { speech, clock, env = {} }: Voices, name?: string) {
  if (!isEnglish(agent.language)) return hostedVoiceOf(agent, env, clock);
  return speech.voice(clock, name ?? (embeddedVoiceName(agent) === "john" ? DEFAULT_VOICE : "john"));
}

async function callerAudio({ value, file, locate }: ScenarioFile, agent: Agent, voices: Voices) {
  const voice = value.steps.some((step) => step.say) ? await callerVoiceOf(agent, voices, value.voice) : undefined;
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

/** The side that takes a call. */
export type Answerer = Pick<Stage, "host" | "clock" | "store" | "onEvent"> & Partial<Pick<Stage, "others">>;

export type Connect = (
  answerer: Answerer,
  options: DialOptions,
) => Promise<{ call: Call; farEnd: FarEnd; close(): Promise<void> }>;

/** A real server takes a call from the simulated carrier, over a socket. Closing it closes the host too. */
export const connectByCarrier: Connect = async ({ host, clock, others = "failed", store, onEvent }, options) => {
  const { agent } = host;
  let onAnswer: (call: Call) => void = () => {};
  const answered = new Promise<Call>((resolveCall) => {
    onAnswer = resolveCall;
  });
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: () => others });
  const parts = { agents: [agent], hostOf: async () => host, store, twilio: carrier.settings, clock, onEvent };
  const server = await Server.start({ ...parts, host: "127.0.0.1", port: 0, onCall: onAnswer });
  const close = () => carrier.close().finally(() => server.close());
  try {
    const farEnd = await carrier.dial(server.url, { to: agent.numbers[0], ...options });
    return { call: await answered, farEnd, close };
  } catch (error) {
    await close();
    throw error;
  }
};

/** Plays a scenario's caller. */
export async function takeCall(stage: Stage): Promise<Performance> {
  const { scenario, host, clock } = stage;
  const { steps, from, vars, latencyMs } = scenario.value;
  const audio = await callerAudio(scenario, host.agent, stage);
  const { call, farEnd, close } = await connectByCarrier(stage, { from, vars, latencyMs });
  try {
    const finished = Promise.all([new ScriptedCaller(farEnd, call, clock).play(steps, audio), call.ended]);
    const [played] = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    const spoken = played.filter((_, index) => audio[index] ?? steps[index]?.press);
    const delaysMs = spoken.flatMap(({ delayMs = Infinity }) => (delayMs < Infinity ? delayMs : []));
    return { call, farEnd, played, delaysMs, violations: farEnd.violations };
  } finally {
    await close();
  }
}
