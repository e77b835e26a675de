import type { Activity, KeyTone, Sound } from "#core";
import musicHead from "../../../models/music.json" with { type: "json" };
import { Music, Noise } from "./background.ts";
import { Texture } from "./texture.ts";
import { Tones } from "./tones.ts";

/** Hears what is on the line besides a voice: keys, beeps, music and noise. */
export class LineSounds {
  readonly #texture = new Texture();
  readonly #tones: Tones;
  readonly #music: Music;
  readonly #noise: Noise;
  #inSpeech = false;

  constructor(emit: (event: Sound | KeyTone) => void) {
    this.#music = new Music(musicHead, emit);
    this.#noise = new Noise(emit);
    this.#tones = new Tones((event) => {
      // A tune can have a note that passes for a beep.
      if (event.type === "key_tone" || !this.hasMusic) emit(event);
    });
  }

  get hasMusic(): boolean {
    return this.#music.playing;
  }

  /** Takes each window first, and returns silence in place of a tone. */
  withoutTones(window: Float32Array): Float32Array {
    const kept = this.#tones.hear(window, this.#inSpeech) ? new Float32Array(window.length) : window;
    // A tune may be made of pure tones, but a row of keys is no tune.
    const texture = this.#texture.hear(this.#tones.holdsKey ? kept : window);
    if (texture) this.#music.hear(texture);
    return kept;
  }

  /** Takes the level and the label of the window that `withoutTones` returned. */
  measure(levelDb: number, activity: Activity): void {
    this.#inSpeech = activity === "speech";
    this.#noise.hear(this.#music.likely ? -Infinity : levelDb, activity);
  }
}
