import type { Background } from "./background.ts";
import type { PathFilter } from "./path-filter.ts";
import { dot, energyOf } from "./spectrum.ts";

/** No filter removes distortion, or a room's last reverberation. They are a share of the recent echo, learnt at these rates. */
const LEAK = { least: 0.004, most: 0.1, rise: 0.3, fall: 0.02 };
/** Recent echo fades by this factor in each block, as in a live room. */
const FADE = 0.78;
/** The caller's voice stands this far above what the filter is expected to leave. */
const MARGIN = 4;
/** A block of which less than this is left is echo, with a vowel that the filter has yet to learn. */
const MOSTLY_ECHO = 0.3;
/** A path is kept while subtracting its echo takes a fifth from some block in every two seconds of our speech. */
const USEFUL = { leaves: 0.8, withinBlocks: 125 };

/** A caller's first sound can be like ours by chance. A new path must halve one of this many loud blocks in a row. */
const TRIAL = { blocks: 6, leaves: 0.5 };

export interface Cancelled {
  samples: Float32Array;
  /** Something is left that neither echo nor background accounts for. */
  isSound: boolean;
  /** What is left may be audible echo. */
  hasResidue: boolean;
  /** Takes the block into account for later ones. */
  learn(): void;
}

/** Subtracts the echo that a path predicts, and judges what remains. */
export class Canceller {
  #leak = LEAK.most;
  #recentEcho = 0;
  #blocksSinceUseful = 0;
  /** Loud blocks that it has failed to explain, until it has explained one. */
  #failures: number | undefined = 0;

  constructor(readonly path: PathFilter) {}

  /** The echo has gone, or never was one. */
  get isUseless(): boolean {
    return this.#blocksSinceUseful > USEFUL.withinBlocks || (this.#failures ?? 0) >= TRIAL.blocks;
  }

  cancel(heard: Float32Array, end: number, { floor, ceiling }: Background): Cancelled {
    const { echo, doubt, learn } = this.path.predict(end);
    const error = heard.map((sample, i) => sample - (echo[i] ?? 0));
    const [heardEnergy, echoEnergy, errorEnergy] = [energyOf(heard), energyOf(echo), energyOf(error)];
    this.#recentEcho = Math.max(echoEnergy, FADE * this.#recentEcho);
    // Clipping and gain control change the echo's level from one block to the next, and a `clear` cuts it short.
    const shared = dot(heard, echo);
    const level = Math.max(0, Math.min(1.5, shared / (echoEnergy + 1e-12)));
    const left = heardEnergy - 2 * level * shared + level ** 2 * echoEnergy;
    const residue = MARGIN * (doubt / 2 + this.#leak * this.#recentEcho);
    const isSound = left > ceiling + residue && left > MOSTLY_ECHO * heardEnergy;
    return {
      samples: errorEnergy > 2 * heardEnergy ? heard : error,
      isSound,
      hasResidue: residue + echoEnergy > floor / 8,
      learn: () => {
        learn(error);
        this.#blocksSinceUseful = errorEnergy < USEFUL.leaves * heardEnergy ? 0 : this.#blocksSinceUseful + 1;
        if (this.#failures !== undefined && heardEnergy > ceiling) {
          this.#failures = errorEnergy < TRIAL.leaves * heardEnergy ? undefined : this.#failures + 1;
        }
        if (isSound || echoEnergy < ceiling) return;
        const leak = Math.max(0, left - ceiling) / this.#recentEcho;
        this.#leak += (leak - this.#leak) * (leak > this.#leak ? LEAK.rise : LEAK.fall);
        this.#leak = Math.max(LEAK.least, Math.min(LEAK.most, this.#leak));
      },
    };
  }
}
