import { VOICE_WINDOW, type VoiceDetector, type VoiceStream } from "#core";
import type { Inference, RemoteOf } from "#inference";
import { type Batch, CONTEXT_SAMPLES, RESULT_SIZE, ROW_SAMPLES, STATE_SIZE } from "./silero-batch.ts";
import type * as Engine from "./silero-engine.ts";
import { Memory } from "./silero-memory.ts";

/** With this many calls, batches start at least `GATHER_MS` apart, because a batch costs little more than one window. */
const GATHER_FROM_STREAMS = 4;
const GATHER_MS = 8;
/** A call that has fallen behind sends this many more windows at a time. With one a batch, a slow machine would never catch up. */
const MAX_AHEAD = 7;

interface Request {
  memory: Memory;
  /** The window that is asked about, and those expected after it. */
  windows: [Float32Array, ...Float32Array[]];
  resolve(probability: number): void;
  reject(error: unknown): void;
}

/** Visits each window in the order of its row. The requests with the most windows must come first. */
function eachRow(
  requests: Request[],
  visit: (memory: Memory, window: Float32Array, row: number, before?: Float32Array) => void,
): number[] {
  let row = 0;
  return (requests[0]?.windows ?? []).map((_, round) => {
    const firstRow = row;
    for (const { memory, windows } of requests) {
      const window = windows[round];
      if (window) visit(memory, window, row++, windows[round - 1]);
    }
    return row - firstRow;
  });
}

class SileroDetector implements VoiceDetector {
  readonly #engine: RemoteOf<typeof Engine>;
  readonly #calls = new Set<Memory>();
  readonly #waiting: Request[] = [];
  /** Only one batch is out at a time, so each is packed in the same place. */
  #space = new Float32Array();
  #running = false;
  #lastBatchAtMs = -Infinity;
  #gathering: NodeJS.Timeout | undefined;

  constructor(engine: RemoteOf<typeof Engine>) {
    this.#engine = engine;
  }

  open(): VoiceStream {
    const memory = new Memory();
    this.#calls.add(memory);
    return {
      score: (window, upcoming = []) =>
        new Promise((resolve, reject) => {
          if (window.length !== VOICE_WINDOW) {
            throw new RangeError(`Voice activity needs windows of ${VOICE_WINDOW} samples, not ${window.length}.`);
          }
          const known = memory.take(window);
          if (known !== undefined) return resolve(known);
          this.#waiting.push({ memory, windows: [window, ...upcoming.slice(0, MAX_AHEAD)], resolve, reject });
          this.#schedule();
        }),
      close: () => void this.#calls.delete(memory),
    };
  }

  #schedule(): void {
    if (this.#running || this.#waiting.length === 0) return;
    const calls = this.#calls.size;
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
    const requests = this.#waiting.splice(0).sort((a, b) => b.windows.length - a.windows.length);
    try {
      const results = await this.#engine.run("score", this.#pack(requests), { withinMs: 0 });
      eachRow(requests, (memory, window, row) =>
        memory.scored.push({ window, result: results.subarray(row * RESULT_SIZE, (row + 1) * RESULT_SIZE) }),
      );
      for (const { memory, windows, resolve } of requests) resolve(memory.take(windows[0]) ?? 0);
    } catch (error) {
      for (const { reject } of requests) reject(error);
    }
    this.#running = false;
    this.#schedule();
  }

  #pack(requests: Request[]): Batch {
    const audioAt = requests.length * STATE_SIZE;
    const length = requests.reduce((sum, { windows }) => sum + windows.length * ROW_SAMPLES, audioAt);
    if (this.#space.length < length) this.#space = new Float32Array(2 * length);
    const [states, audio] = [this.#space.subarray(0, audioAt), this.#space.subarray(audioAt, length)];
    for (const [call, { memory }] of requests.entries()) states.set(memory.state, call * STATE_SIZE);
    const rounds = eachRow(requests, ({ context }, window, row, before) => {
      audio.set(before?.subarray(-CONTEXT_SAMPLES) ?? context, row * ROW_SAMPLES);
      audio.set(window, row * ROW_SAMPLES + CONTEXT_SAMPLES);
    });
    return { rounds, states, audio };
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
