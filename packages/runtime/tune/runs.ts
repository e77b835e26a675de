import type { Agent } from "#agent";
import { type ChatModel, type Clock, realClock, VirtualClock } from "#core";
import { isEnglish } from "#language";
import { stubbedTools } from "#simulator";
import { callerVoiceOf } from "../caller-lines.ts";
import type { Environment } from "../environment.ts";
import type { Notes } from "../notes.ts";
import { type PlayOptions, playFarSide } from "../replay/play.ts";
import { rehearsalHost } from "../replay/rehearsal.ts";
import { sharedSpeech } from "../replay/shared-speech.ts";
import { say } from "../say.ts";
import { connectByCarrier } from "../simulated-caller.ts";
import type { Speech } from "../speech.ts";
import { type PausedTurn, PauseWatch } from "./pauses.ts";
import type { Playable } from "./sources.ts";
import { longestWaitMs } from "./sweep.ts";
import { playedCall, type TimedCall } from "./timing.ts";

export interface RunParts {
  speech: Speech;
  env: Environment;
  notes: Notes;
  /** The simulated line's round trip. */
  latencyMs?: number;
  /** For tests: another clock to time calls by, and a language model that keeps to it. */
  clockAt?(now?: Date): Clock;
  standIn?(clock: Clock): ChatModel;
}

/** Plays recordings against an agent, whose tools change nothing. */
export class Runs {
  readonly #shared: Speech;
  #yes: Promise<Float32Array | undefined> | undefined;

  constructor(private readonly parts: RunParts) {
    this.#shared = sharedSpeech(parts.speech);
  }

  /** In real time, over a socket to the simulated carrier. */
  async time(agent: Agent, call: Playable, onProgress: (done: number) => void): Promise<TimedCall> {
    const { speech, latencyMs, clockAt = realClock } = this.parts;
    const options = { clock: clockAt(call.now), connect: connectByCarrier, latencyMs, onProgress };
    return playedCall(call.source, await this.#play(agent, call, speech, options));
  }

  /** On the virtual clock, with a voice that takes no time. */
  async pauses(agent: Agent, call: Playable, onProgress: (done: number) => void): Promise<PausedTurn[]> {
    const watch = new PauseWatch(longestWaitMs(agent));
    const speech = {
      ...this.#shared,
      perception: watch.over(this.#shared),
      voice: async () => ({ async *speak() {} }),
    };
    const mute = { ...agent, voice: undefined, fillers: false };
    return watch.turnsOf(await this.#play(mute, call, speech, { clock: new VirtualClock(call.now), onProgress }));
  }

  /** Recorded callers were not asked to confirm anything, and the call could not go on without a yes. */
  async #sayYes(agent: Agent): Promise<Float32Array | undefined> {
    const voice = isEnglish(agent.language) && (await callerVoiceOf(agent, { ...this.parts, clock: realClock() }));
    return voice ? (await say(voice, "Yes.")).samples : undefined;
  }

  async #play(agent: Agent, call: Playable, speech: Speech, options: Omit<PlayOptions, "host" | "farSide">) {
    const { env, notes, standIn } = this.parts;
    const { farSide, from, vars, tools = {} } = call;
    const { clock } = options;
    this.#yes ??= this.#sayYes(agent);
    const yes = await this.#yes;
    const host = await rehearsalHost(agent, {
      ...{ ...notes.reporters, speech, clock, env },
      onAssumed: () => notes.add("Tools that may change something were not run, and took no time."),
      standIn: standIn?.(clock),
      wrapTools: (real) => stubbedTools({ tools }, real, clock),
    });
    try {
      return await playFarSide({ ...options, host, farSide, yes, from, vars });
    } finally {
      await host.close();
    }
  }
}
