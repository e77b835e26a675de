import { dirname, resolve } from "node:path";
import { type Agent, FileError } from "#agent";
import { causeOf } from "#core";
import { isEnglish } from "#language";
import { type CallerParts, conditionsOf, type FarEnd, type Line, type ScenarioStep } from "#simulator";
import { DEFAULT_VOICE } from "#voice";
import { readChannel } from "./audio-file.ts";
import { say } from "./say.ts";
import { studioOf } from "./simulated-network.ts";
import type { Stage } from "./stage.ts";
import { embeddedVoiceName, hostedVoiceOf } from "./voices.ts";

/** A voice in the agent's language. Unless it is named, it is not the agent's own. */
export function callerVoiceOf(
  agent: Agent,
  { speech, clock, env = {} }: Pick<Stage, "speech" | "clock" | "env">,
  name?: string,
) {
  if (!isEnglish(agent.language)) return hostedVoiceOf(agent, env, clock);
  return speech.voice(clock, name ?? (embeddedVoiceName(agent) === "john" ? DEFAULT_VOICE : "john"));
}

/** Makes the sounds of a scenario's far side. */
export class CallerLines {
  #voice: ReturnType<typeof callerVoiceOf> | undefined;

  constructor(private readonly stage: Stage) {}

  async spoken(text: string): Promise<Line | undefined> {
    const { host, scenario } = this.stage;
    this.#voice ??= callerVoiceOf(host.agent, this.stage, scenario.value.voice);
    const voice = await this.#voice;
    return voice && say(voice, text);
  }

  /** The sound of a step, if it has one. */
  async of({ say: text, clip, channel, sound }: ScenarioStep, index: number): Promise<Line | undefined> {
    const { scenario, speech, clock } = this.stage;
    if (text) return this.spoken(text);
    if (clip) return { samples: await this.#read(clip, channel, ["steps", index, "clip"]) };
    if (!sound) return undefined;
    const rendered = studioOf(speech, clock, dirname(scenario.file)).render(sound, scenario.value.voice ?? "john");
    return { samples: await rendered.catch(this.#blame(["steps", index, "sound"])) };
  }

  async backchannels(): Promise<CallerParts["backchannels"]> {
    const { backchannels, seed } = this.stage.scenario.value;
    if (!backchannels) return undefined;
    const lines = await Promise.all(backchannels.say.map((text) => this.spoken(text)));
    return { lines: lines.filter((line) => line !== undefined), everyMs: backchannels.everyMs, seed };
  }

  async conditions(): Promise<FarEnd["conditions"]> {
    const { value } = this.stage.scenario;
    return conditionsOf(
      value,
      value.noise?.clip ? await this.#read(value.noise.clip, 0, ["noise", "clip"]) : undefined,
    );
  }

  #read(clip: string, channel: number, path: PropertyKey[]): Promise<Float32Array> {
    return readChannel(resolve(dirname(this.stage.scenario.file), clip), channel).catch(this.#blame(path));
  }

  #blame(path: PropertyKey[]): (error: unknown) => never {
    return (error) => {
      throw new FileError([`${this.stage.scenario.locate(path)}: ${causeOf(error)}`]);
    };
  }
}
