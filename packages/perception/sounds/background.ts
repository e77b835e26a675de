import type { Activity, Sound } from "#core";
import { WINDOW_MS } from "../activity.ts";
import { classify, type Head } from "../head.ts";

/** Each step adds its log odds of music, less `doubt`, and no single step decides. */
const MUSIC = { doubt: 1, maxStep: 3, start: 7, goneBelow: 0.3, goneSteps: 6 };

/** Decides when music starts and ends, from the steps of a `Texture`. */
export class Music {
  playing = false;
  #evidence = 0;
  #goneSteps = 0;

  constructor(
    private readonly head: Head,
    private readonly emit: (sound: Sound) => void,
  ) {}

  /** Music is playing, or is about to be reported. */
  get likely(): boolean {
    return this.#evidence > 0;
  }

  hear(texture: number[]): void {
    const probability = classify(this.head, texture)[this.head.labels.indexOf("music")] || 0;
    const step = Math.min(MUSIC.maxStep, Math.log(probability / (1 - probability)) - MUSIC.doubt);
    this.#evidence = Math.min(MUSIC.start, Math.max(0, this.#evidence + step));
    this.#goneSteps = probability < MUSIC.goneBelow ? this.#goneSteps + 1 : 0;
    if (this.playing ? this.#goneSteps < MUSIC.goneSteps : this.#evidence < MUSIC.start) return;
    this.playing = !this.playing;
    this.emit(this.playing ? { type: "music" } : { type: "background_end", of: "music" });
  }
}

/** The level at which noise starts is about 18 dB under usual speech. */
const NOISE = { startDb: -40, endDb: -45, startMs: 3000, endMs: 2000, speechWeight: 0.2 };

/** Decides when a loud background starts and ends, from the level between words. */
export class Noise {
  loud = false;
  /** How long the level has spoken against `loud`, less the time that it spoke for it. */
  #contraryMs = 0;

  constructor(private readonly emit: (sound: Sound) => void) {}

  hear(levelDb: number, activity: Activity): void {
    const isLoud = levelDb > (this.loud ? NOISE.endDb : NOISE.startDb);
    // Speech is loud by itself. It shows a background only by never dipping.
    const weight = isLoud && activity === "speech" ? NOISE.speechWeight : 1;
    this.#contraryMs = Math.max(0, this.#contraryMs + weight * WINDOW_MS * (isLoud === this.loud ? -3 : 1));
    if (this.#contraryMs < (this.loud ? NOISE.endMs : NOISE.startMs)) return;
    this.loud = !this.loud;
    this.#contraryMs = 0;
    this.emit(this.loud ? { type: "noise" } : { type: "background_end", of: "noise" });
  }
}
