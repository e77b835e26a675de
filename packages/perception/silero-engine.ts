import { encodeOnnx, type ModelFiles, openSession } from "#inference";
import { buildSilero, FRAMES } from "./silero-graph.ts";
import { AUDIO_SAMPLES, ROW_SIZE, STATE_SIZE } from "./silero-layout.ts";

/** Where in a row each sample of each frame is. The last frame runs past the audio, which is mirrored there. */
const SOURCES = new Uint16Array(FRAMES.count * FRAMES.length).map((_, i) => {
  const at = Math.floor(i / FRAMES.length) * FRAMES.hop + (i % FRAMES.length);
  return Math.min(at, 2 * (AUDIO_SAMPLES - 1) - at);
});

export async function load({ graph }: ModelFiles<"silero-vad-v6">) {
  const session = await openSession<"results">(await encodeOnnx(await buildSilero(graph.path)), 1);
  return {
    async score(rows: Float32Array): Promise<Float32Array> {
      const count = rows.length / ROW_SIZE;
      const frames = new Float32Array(count * SOURCES.length);
      const state = new Float32Array(count * STATE_SIZE);
      for (let call = 0; call < count; call++) {
        const row = rows.subarray(call * ROW_SIZE, (call + 1) * ROW_SIZE);
        for (let i = 0; i < SOURCES.length; i++) frames[call * SOURCES.length + i] = row[SOURCES[i] ?? 0] ?? 0;
        state.set(row.subarray(AUDIO_SAMPLES), call * STATE_SIZE);
      }
      const { results } = await session.run({
        frames: { data: frames, dims: [count * FRAMES.count, FRAMES.length] },
        state: { data: state, dims: [count, STATE_SIZE] },
      });
      return results.data;
    },
  };
}
