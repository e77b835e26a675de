import { NO_CONTEXT } from "#core";
import { Inference } from "#inference";
import { type Head, loadTranscriber, type VocalHeads } from "#perception";
import { modelsDirOf } from "#runtime";
import { fit } from "./fit.ts";
import type { VoiceClip } from "./voice-clips.ts";

export type Summarised = VoiceClip & { features: Float32Array };

/** Emotion is judged only on this much audio or more, at 8 kHz. */
const MIN_EMOTION_SAMPLES = 10_000;

export async function summarised(clips: VoiceClip[], progress: (done: number, total: number) => void) {
  const inference = new Inference({ modelsDir: modelsDirOf(process.env) });
  try {
    const transcriber = await loadTranscriber(inference);
    const done: Summarised[] = [];
    for (const clip of clips) {
      // What the agent has asked for changes the encoder's input, and a sound can follow any question.
      const expected = done.length % 3 === 0 ? { kind: "digits" as const } : NO_CONTEXT.expected;
      const options = { withinMs: 0, context: { ...NO_CONTEXT, expected }, signal: new AbortController().signal };
      done.push({ ...clip, features: await transcriber.summarise(clip.samples, options) });
      progress(done.length, clips.length);
    }
    return done;
  } finally {
    await inference.close();
  }
}

export function fitVocal(clips: readonly Summarised[]): VocalHeads {
  const examples = clips.flatMap(({ set, label, features }) =>
    label ? [{ features, label: set === "emotion" ? "speech" : label }] : [],
  );
  const speechOrNot = examples.map(({ features, label }) => ({
    features,
    label: label === "speech" ? label : "sound",
  }));
  const sounds = examples.filter(({ label }) => label !== "speech");
  return {
    speech: fit(speechOrNot, { decay: 0.02, steps: 1500, rate: 0.001 }),
    kind: fit(sounds, { decay: 0.04, steps: 600, rate: 0.002 }),
  };
}

export const isLongSpeechOnCall = ({ set, label, samples }: VoiceClip) =>
  set === "calls" && label === "speech" && samples.length >= MIN_EMOTION_SAMPLES;

function meanOf(clips: readonly Summarised[]): Float32Array {
  const sum = (i: number) => clips.reduce((total, { features }) => total + (features[i] ?? 0), 0);
  return Float32Array.from(clips[0]?.features ?? [], (_, i) => sum(i) / clips.length);
}

/**
 * All the emotion is in German from a studio, and all the calls count as neutral, so a head could learn that English
 * on a phone is never emotional. Each acted clip therefore comes a second time, moved by the mean difference between
 * the calls and neutral German, which leaves that difference with nothing to say.
 */
export function fitEmotion(clips: readonly Summarised[]): Head {
  const acted = clips.filter(({ set }) => set === "emotion");
  const calls = clips.filter(isLongSpeechOnCall);
  const [from, to] = [meanOf(acted.filter(({ was }) => was === "neutral")), meanOf(calls)];
  const examples = [
    ...acted.flatMap(({ features, was: label }) => [
      { label, features },
      { label, features: features.map((value, i) => value + (to[i] ?? 0) - (from[i] ?? 0)) },
    ]),
    ...calls.map(({ features }) => ({ label: "neutral", features })),
  ];
  return fit(examples, { decay: 0.15, steps: 600, rate: 0.002 });
}
