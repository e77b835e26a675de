import { VOICE_WINDOW, type VoiceDetector, type VoiceStream } from "#core";
import type { Inference, RemoteOf } from "#inference";
import type * as Engine from "./silero-engine.ts";
import { AUDIO_SAMPLES, CONTEXT_SAMPLES, RESULT_SIZE, ROW_SIZE, STATE_SIZE } from "./silero-layout.ts";

/**
 * Scores fade as the state builds up, so every 5 s or more, after half a second of quiet, it is halved.
 * Clearing it would also forget the line's background, and faint noise would then score as speech.
 */
const STALE_AFTER_WINDOWS = 156;
const QUIET_WINDOWS = 16;
const QUIET_BELOW = 0.2;
/** With this many calls, batches start at least `GATHER_MS` apart, because a batch costs little more than one window. */
const GATHER_FROM_STREAMS = 4;
const GATHER_MS = 8;

/** One call's audio and state. They travel together, so the state outlives any worker. */
class Row {
  readonly values = new Float32Array(ROW_SIZE);
  readonly #state = this.values.subarray(AUDIO_SAMPLES);
  #ageWindows = 0;
  #quietWindows = 0;

  hear(window: Float32Array): void {
    this.values.copyWithin(0, VOICE_WINDOW, AUDIO_SAMPLES).set(window, CONTEXT_SAMPLES);
  }

  /** Takes its part of a batch's results, and returns the probability. */
  update(results: Float32Array, at: number): number {
    const probability = results[at + STATE_SIZE] ?? 0;
    // One sample that is not a number would stay in the state for the rest of the call.
    if (!Number.isNaN(probability)) this.#state.set(results.subarray(at, at + STATE_SIZE));
    this.#quietWindows = probability < QUIET_BELOW ? this.#quietWindows + 1 : 0;
    if (++this.#ageWindows >= STALE_AFTER_WINDOWS && this.#quietWindows >= QUIET_WINDOWS) {
      this.#state.set(this.#state.map((value) => value / 2));
      this.#ageWindows = 0;
    }
    return probability || 0;
  }
}

interface WaitingWindow {
  row: Row;
  resolve(probability: number): void;
  reject(error: unknown): void;
}

class SileroDetector implements VoiceDetector {
  readonly #engine: RemoteOf<typeof Engine>;
  readonly #rows = new Set<Row>();
  readonly #waiting: WaitingWindow[] = [];
  /** Only one batch is out at a time, so each is packed in the same place. */
  #packed = new Float32Array();
  #running = false;
  #lastBatchAtMs = -Infinity;
  #gathering: NodeJS.Timeout | undefined;

  constructor(engine: RemoteOf<typeof Engine>) {
    this.#engine = engine;
  }

  open(): VoiceStream {
    const row = new Row();
    this.#rows.add(row);
    return {
      score: (window) =>
        new Promise((resolve, reject) => {
          if (window.length !== VOICE_WINDOW) {
            throw new RangeError(`Voice activity needs windows of ${VOICE_WINDOW} samples, not ${window.length}.`);
          }
          row.hear(window);
          this.#waiting.push({ row, resolve, reject });
          this.#schedule();
        }),
      close: () => void this.#rows.delete(row),
    };
  }

  #schedule(): void {
    if (this.#running || this.#waiting.length === 0) return;
    const calls = this.#rows.size;
    if (calls < GATHER_FROM_STREAMS || this.#waiting.length >= calls) void this.#runBatch();
    else if (!this.#gathering) {
      const waitMs = this.#lastBatchAtMs + GATHER_MS - performance.now();
      if (waitMs > 0) this.#gathering = setTimeout(() => void this.#runBatch(), Math.ceil(waitMs));
      else void this.#runBatch();
    }
  }

  async #runBatch(): Promise<void> {
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    this.#running = true;
    this.#lastBatchAtMs = performance.now();
    const batch = this.#waiting.splice(0);
    const length = batch.length * ROW_SIZE;
    if (this.#packed.length < length) this.#packed = new Float32Array(2 * length);
    for (const [i, { row }] of batch.entries()) this.#packed.set(row.values, i * ROW_SIZE);
    try {
      const results = await this.#engine.run("score", this.#packed.subarray(0, length), { withinMs: 0 });
      for (const [i, { row, resolve }] of batch.entries()) resolve(row.update(results, i * RESULT_SIZE));
    } catch (error) {
      for (const window of batch) window.reject(error);
    }
    this.#running = false;
    this.#schedule();
  }
}

export async function loadVoiceDetector(inference: Inference): Promise<VoiceDetector> {
  const files = await inference.files("silero-vad-v6");
  const pool = { name: "voice-activity", maxWorkers: 1, hangMs: 3000 };
  const detector = new SileroDetector(
    await inference.load<typeof Engine>("#built/perception/silero-engine", files, pool),
  );
  const warmUp = detector.open();
  await warmUp.score(new Float32Array(VOICE_WINDOW));
  warmUp.close();
  return detector;
}
