import { SAMPLES_PER_MS } from "#core";
import { Background } from "./background.ts";
import { type Cancelled, Canceller } from "./canceller.ts";
import { findDelay, findShift, MAX_DELAY, SEARCH_WINDOW } from "./delay.ts";
import { OwnVoice } from "./own-voice.ts";
import { BLOCK, PATH_LENGTH, PathFilter } from "./path-filter.ts";
import { energyOf } from "./spectrum.ts";
import { Tape } from "./tape.ts";

/** A sound ends after this many blocks without it. Until then all passes, so that weak consonants are not cut. */
const MAX_GAP_BLOCKS = 12;
/** A sound that may be echo is held back for this many blocks at most, and teaches the filter nothing for as long. */
const ONSET_BLOCKS = 10;
/** A sound this short is held back until it goes on. Voice activity needs more in any case. */
const BLIP_BLOCKS = 2;
const MAX_SEARCH_GAP_BLOCKS = 32;
/** A block this far above the quietest may hold an echo, and such blocks are searched no closer than this. */
const FAINT = { aboveFloor: 1.7, gap: 3 * BLOCK };
/** Once our voice has played for this long, any echo would have been found, and no sound is held back. */
const PROBATION = 3000 * SAMPLES_PER_MS;
/** The likeness at which a sound is held back. */
const SUSPICIOUS = 0.4;
/** A new lag must leave no more than this share of what the old one does. */
const BETTER_SHIFT = 0.5;

type Verdict = "echo" | "maybe" | "other";

/** The likeness that proves an echo. Another voice can match ours for a moment, but not for long. */
const proofAfter = (blocks: number) => Math.max(0.48, 0.88 - 0.04 * blocks);

/** Takes the echo of our own voice out of one call's inbound audio. */
export class EchoRemover {
  readonly voice = new OwnVoice();
  readonly #heard = new Tape();
  /** What is left once the echo is subtracted, since its path was last found. */
  #left = new Tape();
  readonly #background = new Background();
  #canceller: Canceller | undefined;
  /** How much has been passed on. */
  #passed = 0;
  #held: Float32Array[] = [];
  #playedLength = 0;
  #faintSearchAt = 0;
  /** The sound that is going on, in blocks. */
  #sound = { length: 0, gap: 0, searchAt: 1 };

  constructor(private readonly pass: (samples: Float32Array) => void) {}

  hear(samples: Float32Array): void {
    for (let at = 0; at < samples.length; ) {
      const piece = samples.subarray(at, at + BLOCK - (this.#heard.length % BLOCK));
      at += piece.length;
      this.voice.play(piece.length);
      this.#heard.append(piece);
      if (this.#heard.length % BLOCK === 0) this.#takeBlock(this.#heard.length);
    }
    if (this.#held.length === 0 && !this.#isCancelling()) this.flush();
  }

  /** Passes on all that waits. */
  flush(): void {
    this.#release();
    const { length } = this.#heard;
    if (length > this.#passed) this.#passUpTo(length, this.#heard.before(length, length - this.#passed));
  }

  #isCancelling(): boolean {
    const lag = this.#canceller?.path.lag;
    return lag !== undefined && this.#heard.length < this.voice.endedAt + lag + 2 * PATH_LENGTH;
  }

  #takeBlock(end: number): void {
    if (this.voice.endedAt === end) this.#playedLength += BLOCK;
    const sound = this.#sound;
    let block = this.#clean(end);
    const verdict = this.#examine(end, block);
    if (verdict === "echo") {
      block = this.#clean(end);
      sound.length = 0;
      this.#left = new Tape(end - BLOCK);
    }
    this.#left.append(block.samples);
    if (!block.hasResidue) this.#background.note(block.samples);
    sound.gap = block.isSound ? 0 : sound.gap + 1;
    if (block.isSound) sound.length++;
    else if (sound.gap > Math.min(MAX_GAP_BLOCKS, sound.length)) sound.length = 0;
    if (sound.length === 0 || sound.length > ONSET_BLOCKS) block.learn();
    if (this.#canceller?.isUseless) this.#canceller = undefined;

    this.#held.push(block.samples);
    if (sound.length === 0 && block.hasResidue) this.#held = this.#held.map(() => this.#background.filler());
    const mayBeEcho = block.hasResidue || this.#isOnProbation(end);
    const waits = verdict === "maybe" || (mayBeEcho && sound.length > 0 && sound.length <= BLIP_BLOCKS);
    if (!waits || this.#held.length >= ONSET_BLOCKS) this.#release();
  }

  #isOnProbation(end: number): boolean {
    return this.#playedLength < PROBATION && end < this.voice.endedAt + MAX_DELAY;
  }

  #clean(end: number): Cancelled {
    const heard = this.#heard.before(end, BLOCK);
    if (this.#canceller && this.#isCancelling()) return this.#canceller.cancel(heard, end, this.#background);
    return { samples: heard, isSound: energyOf(heard) > this.#background.ceiling, hasResidue: false, learn() {} };
  }

  /** Searches are costly, so they come often only as a sound starts, or while it is in doubt. */
  #examine(end: number, { samples, isSound }: Cancelled): Verdict {
    const sound = this.#sound;
    // On a line that has had no echo, a caller who answers promptly is not worth a search.
    const reach = this.#canceller || this.#isOnProbation(end) ? MAX_DELAY : 0;
    if (end > this.voice.endedAt + reach) return "other";
    if (!isSound) {
      // An echo as faint as the line's noise is no sound by its level, but voice activity hears it.
      if (this.#canceller || !this.#isOnProbation(end)) return "other";
      if (energyOf(samples) < FAINT.aboveFloor * this.#background.floor) return "other";
      if (end < this.#faintSearchAt) return "maybe";
      this.#faintSearchAt = end + FAINT.gap;
      return this.#findPath(end, samples, Infinity) === "echo" ? "echo" : "maybe";
    }
    const blocks = sound.length + 1;
    if (blocks === 1) sound.searchAt = 1;
    if (blocks < sound.searchAt) return "other";
    const verdict = this.#findShift(end) ? "echo" : this.#findPath(end, samples, blocks);
    sound.searchAt = blocks + (verdict === "other" ? Math.min(MAX_SEARCH_GAP_BLOCKS, blocks + 1) : 1);
    return verdict;
  }

  /** Whether the known path explains a sound at another lag, as it may each time that the carrier starts to play. */
  #findShift(end: number): boolean {
    const path = this.#canceller?.path;
    if (!path) return false;
    const shift = findShift(this.voice.played, this.#heard, end, path, this.#background.floor / BLOCK);
    if (shift.left < BETTER_SHIFT) path.lag = shift.lag;
    return shift.left < BETTER_SHIFT;
  }

  /** Whether a sound of so many blocks comes by a path that is not yet known. A new one learns from the recent past. */
  #findPath(end: number, latest: Float32Array, blocks: number): Verdict {
    const { played } = this.voice;
    const sound = this.#left.before(end, Math.min(end, SEARCH_WINDOW));
    sound.set(latest, sound.length - BLOCK);
    const match = findDelay(played, sound);
    if (match.likeness < proofAfter(Math.min(blocks, 1.5 * match.spread)))
      return match.likeness >= SUSPICIOUS && this.#isOnProbation(end) ? "maybe" : "other";
    this.#canceller = new Canceller(new PathFilter(played, match));
    for (let at = end - SEARCH_WINDOW; at < end; at += BLOCK) this.#clean(at).learn();
    return "echo";
  }

  #release(): void {
    for (let block = this.#held.shift(); block; block = this.#held.shift())
      this.#passUpTo(this.#left.length - this.#held.length * BLOCK, block);
  }

  /** Passes on as much of the samples before `end` as has not gone yet. */
  #passUpTo(end: number, samples: Float32Array): void {
    if (end <= this.#passed) return;
    const fresh = end - this.#passed < samples.length ? samples.subarray(this.#passed - end) : samples;
    this.#passed = end;
    this.pass(fresh);
  }
}
