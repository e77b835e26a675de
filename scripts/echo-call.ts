import { type CallEvent, type ChatModel, SAMPLES_PER_MS, VirtualClock } from "#core";
import { loadAgent, type Speech } from "#runtime";
import { type EchoPath, echoLine, FRAME_SAMPLES, Playback, seeded } from "#simulator";
import { Host } from "../packages/runtime/host.ts";

export interface EchoCall {
  /** Without one, the line has no echo. */
  path?: EchoPath;
  greeting: string;
  /** The answer to whatever the caller says. */
  reply: string;
  caller?: { atMs: number; samples: Float32Array };
  seed: number;
}

const FRAME_MS = FRAME_SAMPLES / SAMPLES_PER_MS;
/** What we send takes a time to reach the carrier, which wanders by up to this much. */
const JITTER_MS = 60;
const MAX_CALL_MS = 60_000;

/** Runs calls of one agent, with real models, on a virtual clock. Each ends when all has been said and has died away. */
export async function echoCalls(speech: Speech, voice?: string): Promise<(call: EchoCall) => Promise<CallEvent[]>> {
  const clock = new VirtualClock();
  const agent = { ...(await loadAgent("scripts/bench/agent")), voice, greeting: "{{greeting}}" };
  let answer = "";
  const standIn: ChatModel = {
    async *stream() {
      yield { type: "text", text: answer };
    },
  };
  const host = await Host.prepare(agent, { speech, clock, env: {}, standIn });

  return async ({ path = { delayMs: 0, lossDb: Infinity }, greeting, reply, caller, seed }) => {
    answer = reply;
    const random = seeded(seed);
    const inbound = echoLine(path, seed);
    const playback = new Playback((name) => queueMicrotask(() => call.marked(name)));
    let arrivalMs = 0;
    const arrive = (action: () => void) => {
      arrivalMs = Math.max(arrivalMs, clock.nowMs() + Math.floor(JITTER_MS * random()));
      clock.after(arrivalMs - clock.nowMs(), action);
    };
    const line = {
      send: (samples: Float32Array) => arrive(() => playback.add(samples)),
      mark: (name: string) => arrive(() => playback.add(name)),
      clear: () => arrive(() => playback.clear()),
      hangUp: async () => {},
    };
    const info = await host.admit({ carrierId: "", from: "", to: "", vars: { greeting } }, () => {});
    const call = host.answer(info, line, { append() {}, flush: async () => {} });

    const said = new Float32Array(MAX_CALL_MS * SAMPLES_PER_MS);
    if (caller) said.set(caller.samples, caller.atMs * SAMPLES_PER_MS);
    let busyUntilMs = caller ? caller.atMs + caller.samples.length / SAMPLES_PER_MS : 0;
    for (let atMs = 0; atMs < Math.min(busyUntilMs + path.delayMs + 500, MAX_CALL_MS); atMs += FRAME_MS) {
      call.audio(inbound(playback.play(FRAME_SAMPLES), said.subarray(atMs * SAMPLES_PER_MS)));
      await clock.advance(FRAME_MS);
      if (!call.isWaiting) busyUntilMs = Math.max(busyUntilMs, atMs);
    }
    call.closed();
    await clock.run(call.ended);
    return [...call.log];
  };
}
