import { concat } from "#audio";
import type { Activity } from "#core";
import { WINDOW_MS } from "../activity.ts";

const LEAD_IN = Math.round(250 / WINDOW_MS);
const TAIL = Math.round(100 / WINDOW_MS);
/** Longer than the gaps within a laugh or a fit of coughing. */
const GAP = Math.round(320 / WINDOW_MS);
const MIN_AUDIBLE = Math.round(130 / WINDOW_MS);
const MAX_WINDOWS = Math.round(5000 / WINDOW_MS);
/** A sigh is long and faint. It must stand out somewhere, and then counts for as long as it can be heard at all. */
const ABOVE_FLOOR_DB = { audible: 7, clear: 17 };
const FLOOR = { lowestDb: -62, riseDb: 0.07 };

/** A stretch of speech or sound between two silences. */
export interface Episode {
  samples: Float32Array;
  /** How much of its clear part voice activity took for speech, from 0 to 1. */
  speechShare: number;
}

/** Cuts a call into episodes, and drops clicks and rustles. */
export class Episodes {
  #floorDb = FLOOR.lowestDb;
  #windows: Float32Array[] = [];
  #count = { audible: 0, clear: 0, speech: 0, quiet: 0 };

  /** Returns the episode that this window ends. */
  hear(window: Float32Array, levelDb: number, activity?: Activity): Episode | undefined {
    const count = this.#count;
    this.#floorDb = Math.min(Math.max(levelDb, FLOOR.lowestDb), this.#floorDb + FLOOR.riseDb);
    const isAudible = levelDb > this.#floorDb + ABOVE_FLOOR_DB.audible;
    count.quiet = isAudible ? 0 : count.quiet + 1;
    if (isAudible) count.audible++;
    if (levelDb > this.#floorDb + ABOVE_FLOOR_DB.clear) {
      count.clear++;
      if (activity === "speech") count.speech++;
    }
    this.#windows.push(window);
    if (count.audible === 0 && this.#windows.length > LEAD_IN) this.#windows.shift();
    if (count.audible === 0 || (count.quiet < GAP && this.#windows.length < MAX_WINDOWS)) return undefined;

    const windows = this.#windows.slice(0, this.#windows.length - count.quiet + TAIL);
    this.#windows = this.#windows.slice(-LEAD_IN);
    this.#count = { audible: 0, clear: 0, speech: 0, quiet: 0 };
    if (count.audible < MIN_AUDIBLE || count.clear < 2) return undefined;
    return { samples: concat(windows), speechShare: count.speech / count.clear };
  }
}
