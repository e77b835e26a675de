import { decodeMulaw, encodeMulaw } from "#audio";
import {
  Call,
  type CallRules,
  DEFAULT_CALL_LIMITS,
  DEFAULT_PHRASES,
  type Line,
  SAMPLES_PER_MS,
  type SpeechChunk,
  type Synthesizer,
  VirtualClock,
} from "#core";
import { ENGLISH_REPLIES } from "#language";
import type { Speech } from "#runtime";
import { FRAME_SAMPLES, framesOf, Playback, speechSpan } from "#simulator";

export const LONG_SPEECH =
  "Let me tell you about our accounts. The everyday account has no monthly fee, and it comes with a debit card. " +
  "The savings account pays interest every month, and you can move money between the two whenever you like. " +
  "Both can be opened online or at any branch, and it takes about ten minutes.";

const FRAME_MS = FRAME_SAMPLES / SAMPLES_PER_MS;
/** The sound starts this far into the agent's speech, and is followed by this much silence. */
const LEAD_MS = 800;
const TAIL_MS = 1000;

const RULES: CallRules = {
  greeting: LONG_SPEECH,
  firstThinker: "model",
  policyOf: () => ({ readOnly: true }),
  hasFallback: false,
  fillers: false,
  phrases: DEFAULT_PHRASES,
  replies: ENGLISH_REPLIES,
  limits: DEFAULT_CALL_LIMITS,
};

export interface Overlap {
  /** The agent gave up the rest of its speech. */
  ended: boolean;
  /** From the sound's first frame until the first frame with no playback. */
  stopMs: number;
  /** How long playback stood still in all, and at one stretch. */
  pausedMs: number;
  longestPauseMs: number;
  heard: string;
}

/** A voice that says `LONG_SPEECH` at no cost, having said it once. */
export async function rehearsedVoice(speech: Speech): Promise<Synthesizer> {
  const voice = await speech.voice(new VirtualClock());
  const chunks: SpeechChunk[] = [];
  for await (const chunk of voice.speak(LONG_SPEECH, { withinMs: () => 0, signal: new AbortController().signal })) {
    chunks.push(chunk);
  }
  return {
    async *speak() {
      yield* chunks;
    },
  };
}

/** Plays a sound over the agent's speech, in a real call on the virtual clock. */
export async function overlap(speech: Speech, voice: Synthesizer, sound: Float32Array): Promise<Overlap> {
  const clock = new VirtualClock();
  const playback = new Playback((name) => queueMicrotask(() => call.marked(name)));
  const line: Line = {
    send: (samples) => playback.add(samples),
    mark: (name) => playback.add(name),
    clear: () => playback.clear(),
    hangUp: async () => {},
  };
  const info = { callId: "", carrierId: "", agent: "", from: "", to: "", vars: {}, vocabulary: [] };
  const call = new Call({ ...info, startedAt: clock.date().toISOString(), timezone: "UTC" }, RULES, {
    line,
    clock,
    voice,
    perception: await speech.perception(clock),
    thinkers: {
      model: {
        async *respond() {
          yield { type: "wait" };
        },
      },
    },
    tools: { run: async () => ({ status: "ok", value: null }) },
    sink: { append() {}, flush: async () => {} },
  });

  const silence = (ms: number) => framesOf(new Float32Array(ms * SAMPLES_PER_MS));
  const frames = [...silence(LEAD_MS), ...framesOf(decodeMulaw(encodeMulaw(sound))), ...silence(TAIL_MS)];
  const onset = speechSpan(frames).first;
  const result = { ended: false, stopMs: Infinity, pausedMs: 0, longestPauseMs: 0 };
  let stretchMs = 0;
  for (const [index, frame] of frames.entries()) {
    await clock.advance(FRAME_MS);
    const isStill = index >= onset && playback.isEmpty;
    if (isStill) result.stopMs = Math.min(result.stopMs, (index - onset) * FRAME_MS);
    stretchMs = isStill ? stretchMs + FRAME_MS : 0;
    result.pausedMs += isStill ? FRAME_MS : 0;
    result.longestPauseMs = Math.max(result.longestPauseMs, stretchMs);
    result.ended = call.log.some(({ type }) => type === "cut");
    if (result.ended && isStill) break;
    playback.play(FRAME_SAMPLES);
    call.audio(frame);
  }
  const heard = call.log.flatMap((event) =>
    event.type === "partial" || event.type === "speak_pause" ? event.text : [],
  );
  call.closed();
  await clock.run(call.ended);
  return { ...result, heard: heard.join(" | ") };
}
