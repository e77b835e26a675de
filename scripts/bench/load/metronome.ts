import { FRAME_MS } from "#simulator";

/** One timer for all calls. Each has its own millisecond of the frame, as calls on a carrier do. */
export class Metronome {
  /** How late each beat that had a frame to send was. */
  readonly lateMs: number[] = [];
  readonly #phases = Array.from({ length: FRAME_MS }, () => new Set<(nowMs: number) => void>());
  #joined = 0;
  #beatMs = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Calls `tick` once a frame, until the function that it returns is called. */
  join(tick: (nowMs: number) => void): () => void {
    // A stride that shares no factor with the frame visits every phase, and keeps a few calls apart.
    const phase = this.#phaseAt(7 * this.#joined++);
    if (!this.#timer) this.#beatMs = Math.ceil(performance.now());
    phase.add(tick);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#beat());
    return () => phase.delete(tick);
  }

  #phaseAt(atMs: number) {
    return this.#phases[atMs % FRAME_MS] ?? new Set();
  }

  #beat(): void {
    for (const untilMs = performance.now(); this.#beatMs <= untilMs; this.#beatMs++) {
      const phase = this.#phaseAt(this.#beatMs);
      const nowMs = performance.now();
      if (phase.size > 0) this.lateMs.push(nowMs - this.#beatMs);
      for (const tick of phase) tick(nowMs);
    }
    const idleMs = this.#phases.findIndex((_, ms) => this.#phaseAt(this.#beatMs + ms).size > 0);
    const waitMs = Math.ceil(this.#beatMs + idleMs - performance.now());
    this.#timer = idleMs < 0 ? undefined : setTimeout(() => this.#beat(), Math.max(1, waitMs));
  }
}
