import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { concat, readAudio } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS } from "#core";
import type { Sound } from "./schema.ts";

const ASTERISK = { prefix: "asterisk:", folders: ["/usr/share/asterisk/sounds/en", "/usr/share/asterisk/moh"] };
const SENTENCE_GAP_MS = 250;
const BEEP_HZ = 1000;
const BEAT_MS = 400;
/** Semitones above A3: four bars, each a chord under its arpeggio. */
const CHORDS = [
  [3, 7, 10, 15],
  [0, 3, 7, 12],
  [-4, 0, 3, 8],
  [-2, 2, 5, 10],
];

/** Where an audio file is. `asterisk:NAME` is a prompt or a piece of music in Debian's packages. */
export function audioPath(name: string, folder: string): string {
  const isAsterisk = name.startsWith(ASTERISK.prefix);
  const paths = isAsterisk
    ? ASTERISK.folders.map((each) => resolve(each, `${name.slice(ASTERISK.prefix.length)}.wav`))
    : [resolve(folder, name)];
  const found = paths.find((path) => existsSync(path));
  if (found) return found;
  const advice = isAsterisk ? " It needs Debian's asterisk-core-sounds-en-wav and asterisk-moh-opsound-wav." : "";
  throw new Error(`there is no audio file "${name}".${advice}`);
}

function wave(durationMs: number, at: (seconds: number) => number): Float32Array {
  return Float32Array.from({ length: Math.round(durationMs * SAMPLES_PER_MS) }, (_, index) => at(index / LINE_RATE_HZ));
}

function note(semitones: number, seconds: number, decay: number): number {
  const phase = 2 * Math.PI * 220 * 2 ** (semitones / 12) * seconds;
  const envelope = Math.min(1, seconds * 100) * Math.exp(-decay * seconds);
  return envelope * (Math.sin(phase) + 0.4 * Math.sin(2 * phase) + 0.2 * Math.sin(3 * phase));
}

function tune(): Float32Array {
  const bars = CHORDS.map((chord) =>
    wave(chord.length * BEAT_MS, (seconds) => {
      const beat = Math.floor((seconds * 1000) / BEAT_MS);
      const held = chord.slice(0, 3).reduce((sum, semitones) => sum + note(semitones, seconds, 0.8), 0);
      return 0.025 * held + 0.05 * note((chord[beat] ?? 0) + 12, seconds - (beat * BEAT_MS) / 1000, 4);
    }),
  );
  return concat(bars);
}

/** Makes a company's sounds, each once. */
export class Studio {
  readonly #made = new Map<string, Promise<Float32Array>>();

  constructor(
    private readonly speak: (text: string, voice: string) => Promise<Float32Array>,
    private readonly folder: string,
  ) {}

  async render(sounds: readonly Sound[], voice: string): Promise<Float32Array> {
    return concat(await Promise.all(sounds.map((sound) => this.#render(sound, voice))));
  }

  async #render({ say, audio, musicMs, pauseMs = 0, beepMs }: Sound, voice: string): Promise<Float32Array> {
    if (say)
      return concat([
        await this.#once(`${voice}: ${say}`, () => this.speak(say, voice)),
        wave(SENTENCE_GAP_MS, () => 0),
      ]);
    if (beepMs) return wave(beepMs, (seconds) => 0.25 * Math.sin(2 * Math.PI * BEEP_HZ * seconds));
    if (!audio && !musicMs) return wave(pauseMs, () => 0);
    const read = async (name: string) =>
      (await readAudio(audioPath(name, this.folder), LINE_RATE_HZ))[0] ?? new Float32Array();
    const samples = await this.#once(audio ?? "", async () => (audio ? read(audio) : tune()));
    return musicMs
      ? wave(musicMs, (seconds) => samples[Math.round(seconds * LINE_RATE_HZ) % samples.length] ?? 0)
      : samples;
  }

  #once(key: string, make: () => Promise<Float32Array>): Promise<Float32Array> {
    const made = this.#made.get(key) ?? make();
    this.#made.set(key, made);
    return made;
  }
}
