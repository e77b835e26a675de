import { encodeOnnx, type ModelFiles, openSession } from "#inference";
import { type Batch, RESULT_SIZE, ROW_SAMPLES, STATE_SIZE } from "./silero-batch.ts";
import { buildSilero, FRAMES } from "./silero-graph.ts";

/** Where in a row each sample of each frame is. The last frame runs past the audio, which is mirrored there. */
const SOURCES = new Uint16Array(FRAMES.count * FRAMES.length).map((_, i) => {
  const at = Math.floor(i / FRAMES.length) * FRAMES.hop + (i % FRAMES.length);
  return Math.min(at, 2 * (ROW_SAMPLES - 1) - at);
});

function framesOf(audio: Float32Array, firstRow: number, count: number): Float32Array {
  const frames = new Float32Array(count * SOURCES.length);
  for (let row = 0; row < count; row++) {
    const [from, to] = [(firstRow + row) * ROW_SAMPLES, row * SOURCES.length];
    for (let i = 0; i < SOURCES.length; i++) frames[to + i] = audio[from + (SOURCES[i] ?? 0)] ?? 0;
  }
  return frames;
}

export async function load({ graph }: ModelFiles<"silero-vad-v6">) {
  const session = await openSession<"results">(await encodeOnnx(await buildSilero(graph.path)), 1);
  return {
    async score({ rounds, states, audio }: Batch): Promise<Float32Array> {
      const all = new Float32Array((audio.length / ROW_SAMPLES) * RESULT_SIZE);
      let done = 0;
      for (const [round, count] of rounds.entries()) {
        const { results } = await session.run({
          frames: { data: framesOf(audio, done, count), dims: [count * FRAMES.count, FRAMES.length] },
          state: { data: states.subarray(0, count * STATE_SIZE), dims: [count, STATE_SIZE] },
        });
        all.set(results.data, done * RESULT_SIZE);
        done += count;
        for (let call = 0; call < (rounds[round + 1] ?? 0); call++)
          states.set(results.data.subarray(call * RESULT_SIZE, call * RESULT_SIZE + STATE_SIZE), call * STATE_SIZE);
      }
      return all;
    },
  };
}
