import { join } from "node:path";
import { concat, levelDb } from "#audio";
import { LINE_RATE_HZ, VOICE_WINDOW } from "#core";
import { Episodes } from "#perception";
import { readClips } from "../clips.ts";
import { Augmenter, atLoudness, loudnessDb, silence, throughMulaw, windowsOf } from "./augment.ts";
import { syntheticBreathing, syntheticSigh } from "./breaths.ts";
import type { CallSide } from "./call-sides.ts";

/** A clip as the encoder would be given it. */
export interface VoiceClip {
  set: "vocal" | "events" | "digits" | "calls" | "spelling" | "emotion" | "made";
  /** The recording that it comes from, and that recording's own label. */
  source: string;
  was: string;
  /** Its speakers. */
  groups: string[];
  /** What a head should make of it. Without one it is only tested on. */
  label?: string;
  /** Changed by the codec alone. Only these are tested on. */
  plain: boolean;
  samples: Float32Array;
}

/** A murmur can be an answer, so it counts as speech. */
const VOCAL_LABELS: Record<string, string> = {
  laugh: "laugh",
  sigh: "sigh",
  cough: "cough",
  throat_clear: "throat",
  sneeze: "sneeze",
  breath: "breath",
  gasp: "breath",
  confirmation: "speech",
  nod: "speech",
  reflexion: "speech",
};
/** Each speaker's clips of a kind are changed until there are about this many, so that no one voice dominates. */
const COPIES = { perSpeaker: 36, most: 8 };
const SYNTHETIC_BREATHS = 120;
const SHORT_SAMPLES = 1.5 * LINE_RATE_HZ;

function episodesIn(recording: Float32Array): { samples: Float32Array; end: number }[] {
  const episodes = new Episodes();
  return windowsOf(concat([recording, silence(0.5)])).flatMap((window, index) => {
    const episode = episodes.hear(window, levelDb(window));
    return episode ? [{ samples: episode.samples, end: index * VOICE_WINDOW }] : [];
  });
}

const energyDb = (samples: Float32Array) => levelDb(samples) + 10 * Math.log10(samples.length);
const strongestFirst = (recording: Float32Array) =>
  episodesIn(recording)
    .map(({ samples }) => samples)
    .sort((a, b) => energyDb(b) - energyDb(a));

/** The clips on which the heads for vocal sounds and for emotion are trained and tested. */
export async function voiceClips(corpus: string, sides: CallSide[]): Promise<VoiceClip[]> {
  const change = new Augmenter(1);
  const clips: VoiceClip[] = [];
  const addChanged = (clip: Omit<VoiceClip, "plain">, slowest = 0.75, fastest = 1.15) => {
    const [episode] = strongestFirst(change.overPhone(change.padded(change.atSpeed(clip.samples, slowest, fastest))));
    // The recogniser's clips have a longer lead-in than episodes have.
    if (episode) clips.push({ ...clip, plain: false, samples: concat([silence(change.between(0, 0.3)), episode]) });
  };

  for (const set of ["vocal", "events", "digits", "spelling"] as const) {
    const recordings = (await readClips(join(corpus, set))).filter((_, index) => set !== "spelling" || index % 4 === 0);
    for (const { audio, label: was, speaker, author, samples } of recordings) {
      const label = set === "digits" || set === "spelling" ? "speech" : (VOCAL_LABELS[was] ?? "other");
      const clip = { set, source: audio, was, groups: [speaker || author], label, samples };
      // A label describes the whole recording, so its weaker episodes may be something else, such as a breath.
      for (const [rank, episode] of strongestFirst(concat([silence(0.3), throughMulaw(samples)])).entries()) {
        if (rank > 0 && set !== "vocal") break;
        clips.push({ ...clip, plain: true, label: rank === 0 ? label : undefined, samples: episode });
      }
      const alike = recordings.filter((other) => other.label === was && other.speaker === speaker).length;
      const copies =
        label === "other" || set === "digits"
          ? 1
          : set === "spelling"
            ? 0
            : Math.min(COPIES.most, Math.round(COPIES.perSpeaker / alike));
      for (let copy = 0; copy < copies; copy++) addChanged(clip);
    }
  }

  for (const { audio, role, speaker, samples: side, said } of sides) {
    for (const { samples, end } of episodesIn(throughMulaw(side))) {
      const isSaid = said.some((words) => words.start < end - 0.3 * LINE_RATE_HZ && words.end > end - samples.length);
      const label = isSaid ? "speech" : "other";
      const clip = { set: "calls" as const, source: audio, was: role, groups: [speaker], label, samples };
      if (role === "caller" || samples.length < 2 * SHORT_SAMPLES) clips.push({ ...clip, plain: true });
      if (isSaid && samples.length < SHORT_SAMPLES) addChanged(clip, 0.85);
    }
  }

  for (let count = 0; count < SYNTHETIC_BREATHS; count++) {
    const clip = { set: "made" as const, source: "", was: "", groups: [] };
    addChanged({ ...clip, label: "sigh", samples: syntheticSigh(change) }, 0.9);
    addChanged({ ...clip, label: "breath", samples: syntheticBreathing(change) }, 0.9);
  }

  // A short answer next to a cough or a laugh is still an answer.
  const whole = clips.filter(({ plain, label }) => plain && label);
  const words = whole.filter(
    ({ label, set, samples }) => label === "speech" && set !== "vocal" && samples.length < SHORT_SAMPLES,
  );
  const sounds = whole.filter(({ label, set }) => label !== "speech" && set !== "calls" && label !== "other");
  for (const sound of [...sounds, ...sounds]) {
    const word = change.pick(words);
    const parts = [word.samples, atLoudness(sound.samples, loudnessDb(word.samples) + change.between(-10, 6))];
    const samples = change.overPhone(concat(change.chance(0.5) ? parts : parts.reverse()));
    clips.push({
      ...word,
      set: "made",
      was: "word and sound",
      groups: [...word.groups, ...sound.groups],
      plain: false,
      samples,
    });
  }

  for (const { audio, label, speaker, samples } of await readClips(join(corpus, "emotion"))) {
    const clip = { set: "emotion" as const, source: audio, was: label, groups: [speaker], label, samples };
    clips.push({ ...clip, plain: true, samples: concat([silence(0.5), throughMulaw(samples)]) });
    for (let copy = label === "angry" ? 1 : 0; copy < 2; copy++) addChanged(clip, 0.92, 1.08);
  }
  return clips;
}
