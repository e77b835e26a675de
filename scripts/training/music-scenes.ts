import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { concat } from "#audio";
import { LINE_RATE_HZ } from "#core";
import { defaultModelsDir } from "#inference";
import { type Head, Texture } from "#perception";
import { readChannel } from "#runtime";
import { readClips } from "../clips.ts";
import { Augmenter, atLoudness, mixed, silence, windowsOf } from "./augment.ts";
import type { CallSide } from "./call-sides.ts";
import { fit } from "./fit.ts";

export interface Source {
  /** A speaker, or the package that a track comes from. */
  group: string;
  samples: Float32Array;
}

export interface Sources {
  /** One list for each package. */
  music: Source[][];
  /** One list for each set of recordings, so that a large set does not crowd out a small one. */
  speech: Source[][];
  /** Laughs, animals, machines and weather. */
  sounds: Source[];
}

/** A few seconds of a call, with music from the start or with none. */
export interface Scene {
  kind: "music" | "music under speech" | "synthetic music" | "speech" | "sound";
  /** Where its music comes from, and then its speakers. */
  groups: string[];
  steps: number[][];
}

const SCENE_SECONDS = 5;
const SCENES = 6000;
/** Until about 1.3 s into a scene there is too little music to tell. */
const FIRST_MUSIC_STEP = 4;
const PROGRESS_TONES_HZ = [[350, 440], [440, 480], [480, 620], [400, 450], [425], [400], [1000], [770, 1336]];

/** Where sound-data.sh leaves the music and the prompts. */
export const SOUND_DATA = join(dirname(defaultModelsDir()), "sound-data");

/** Reads FOLDER/GROUP/*.wav. */
async function readSources(folder: string): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".wav")).sort()) {
    sources.push({ group: path.split("/")[0] ?? "", samples: await readChannel(join(folder, path), 0) });
  }
  return sources;
}

export async function sourcesOf(corpus: string, sides: CallSide[]): Promise<Sources> {
  const read = async (set: string) =>
    (await readClips(join(corpus, set))).map(({ speaker, author, audio, samples }) => ({
      group: speaker || author || audio,
      samples,
    }));
  const calls = sides.map(({ speaker, samples }) => ({ group: speaker, samples }));
  const prompts = await readSources(join(SOUND_DATA, "prompts"));
  const tracks = await readSources(join(SOUND_DATA, "music"));
  const packages = [...new Set(tracks.map(({ group }) => group))];
  return {
    music: packages.map((name) => tracks.filter(({ group }) => group === name)),
    speech: [calls, calls, prompts, prompts, await read("spelling"), await read("vad"), await read("emotion")],
    sounds: [...(await read("vocal")), ...(await read("events"))],
  };
}

function addTone(target: Float32Array, hz: number, gain: number, decayPerSecond = 0): void {
  const [turn, fade] = [(2 * Math.PI * hz) / LINE_RATE_HZ, Math.exp(-decayPerSecond / LINE_RATE_HZ)];
  const [back1, back2] = [2 * fade * Math.cos(turn), fade * fade];
  let [now, before] = [gain * Math.sin(turn), 0];
  for (let i = 0; i < target.length && hz < LINE_RATE_HZ / 2; i++) {
    target[i] = (target[i] ?? 0) + now;
    const next = back1 * now - back2 * before;
    before = now;
    now = next;
  }
}

/** A tune such as a small switchboard plays. */
function tune(change: Augmenter): Float32Array {
  const samples = silence(SCENE_SECONDS);
  const [beat, decay, brightness] = [change.between(0.15, 0.5), change.between(0, 6), change.between(0, 0.6)];
  for (let voice = change.pick([0, 1, 2]); voice >= 0; voice--) {
    const [rootHz, held] = [change.between(300, 600) / (1 + voice / 2), change.between(0.8, 1.3)];
    for (let start = 0, beats = 1; start < SCENE_SECONDS; start += beats * beat) {
      beats = change.pick([1, 1, 2]) * (voice + 1);
      const note = samples.subarray(start * LINE_RATE_HZ, (start + held * beats * beat) * LINE_RATE_HZ);
      const hz = rootHz * 2 ** (change.pick([0, 2, 4, 5, 7, 9, 11, 12]) / 12);
      for (const overtone of [0, 1, 2, 3]) addTone(note, hz * (overtone + 1), 0.1 * brightness ** overtone, decay);
    }
  }
  return samples;
}

function hum(change: Augmenter): Float32Array {
  const samples = silence(SCENE_SECONDS);
  const baseHz = change.pick([50, 60, 120, 217, change.between(80, 400), change.between(300, 2000)]);
  for (let count = change.between(1, 25); count > 0; count--) {
    addTone(samples, baseHz * Math.ceil(count), (0.1 * change.between(0, 1) ** 2) / Math.ceil(count));
  }
  return samples;
}

/** Ringing, a busy signal, a beep or keys. */
function signal(change: Augmenter): Float32Array {
  const samples = silence(SCENE_SECONDS);
  const [on, off] = [change.pick([0.1, 0.25, 0.4, 0.5, 1, 2, 5]), change.pick([0.1, 0.25, 0.5, 2, 4])];
  const pitches = change.pick(PROGRESS_TONES_HZ);
  for (let start = 0; start < SCENE_SECONDS; start += on + off) {
    for (const hz of pitches) addTone(samples.subarray(start * LINE_RATE_HZ, (start + on) * LINE_RATE_HZ), hz, 0.1);
  }
  return samples;
}

function stepsOf(samples: Float32Array): number[][] {
  const texture = new Texture();
  return windowsOf(samples)
    .map((window) => texture.hear(window))
    .filter((step) => step !== undefined);
}

export function musicScenes({ music, speech, sounds }: Sources): Scene[] {
  const change = new Augmenter(2);
  return Array.from({ length: SCENES }, (_, index) => {
    const groups: string[] = [];
    /** One group's recordings, one after another. */
    const draw = (sources: Source[]) => {
      const first = change.pick(sources);
      const alike = sources.filter(({ group }) => group === first.group);
      groups.push(first.group);
      let samples = change.excerpt(first.samples, SCENE_SECONDS);
      while (samples.length < SCENE_SECONDS * LINE_RATE_HZ) {
        samples = concat([samples, silence(change.between(0, 0.3)), change.pick(alike).samples]);
      }
      samples = samples.subarray(0, SCENE_SECONDS * LINE_RATE_HZ);
      return change.chance(0.25) ? change.atSpeed(samples, 0.8, 1.2) : samples;
    };
    const voice = () => draw(change.pick(speech));
    const track = () => draw(change.pick(music));
    const underSpeech = (under: Float32Array) => mixed(voice(), under, change.between(6, 18));
    const recipes: [Scene["kind"], () => Float32Array][] = [
      ["music", track],
      ["music under speech", () => underSpeech(track())],
      ["music under speech", () => underSpeech(track())],
      ["synthetic music", () => (change.chance(0.5) ? tune(change) : underSpeech(tune(change)))],
      ["speech", voice],
      ["speech", voice],
      ["speech", () => mixed(voice(), hum(change), change.between(10, 40))],
      ["sound", () => mixed(voice(), draw(sounds), change.between(5, 30))],
      ["sound", () => draw(sounds)],
      [
        "sound",
        () => change.pick([hum, signal, signal, () => concat([voice(), signal(change)]).slice(24_000, 64_000)])(change),
      ],
    ];
    const [kind, make] = recipes[index % recipes.length] ?? change.pick(recipes);
    const samples = make();
    const sent = change.chance(0.8) ? change.overPhone(samples) : atLoudness(samples, change.between(-35, -15));
    return { kind, groups, steps: stepsOf(sent) };
  });
}

export function fitMusic(scenes: readonly Scene[]): Head {
  const examples = scenes.flatMap(({ kind, steps }) =>
    kind.includes("music")
      ? steps.slice(FIRST_MUSIC_STEP).map((features) => ({ features, label: "music" }))
      : steps.map((features) => ({ features, label: "other", weight: kind === "speech" ? 2 : 1 })),
  );
  return fit(examples, { hidden: 32, decay: 0.0002, steps: 8000 });
}
