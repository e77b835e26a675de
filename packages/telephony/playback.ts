/** A carrier's play-out buffer: audio and marks, played in order. */
export class Playback {
  #queue: (Float32Array | string)[] = [];

  constructor(private readonly returnMark: (name: string) => void) {}

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  add(item: Float32Array | string): void {
    if (typeof item === "string" && this.isEmpty) this.returnMark(item);
    else this.#queue.push(item);
  }

  /** Like Twilio, it returns every pending mark just as if it had played. */
  clear(): void {
    const dropped = this.#queue;
    this.#queue = [];
    for (const item of dropped) if (typeof item === "string") this.returnMark(item);
  }

  /** The next samples, padded with silence. */
  play(count: number): Float32Array {
    const frame = new Float32Array(count);
    let filled = 0;
    for (let item = this.#queue[0]; item !== undefined && filled < count; item = this.#queue[0]) {
      if (typeof item === "string") {
        this.#queue.shift();
        this.returnMark(item);
        continue;
      }
      const part = item.subarray(0, count - filled);
      frame.set(part, filled);
      filled += part.length;
      if (part.length < item.length) this.#queue[0] = item.subarray(part.length);
      else this.#queue.shift();
    }
    return frame;
  }
}
