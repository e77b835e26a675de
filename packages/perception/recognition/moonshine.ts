import { LINE_RATE_HZ, NO_CONTEXT, type Transcriber } from "#core";
import { HEAVY_WORKERS, type Inference } from "#inference";
import type * as Engine from "./moonshine-engine.ts";

const MAX_CLIP_SECONDS = 30;

export async function loadTranscriber(inference: Inference): Promise<Transcriber> {
  const files = await inference.files("moonshine-base");
  const pool = { name: "recognition", maxWorkers: HEAVY_WORKERS, hangMs: 20_000 };
  const engine = await inference.load<typeof Engine>("#built/perception/recognition/moonshine-engine", files, pool);
  return {
    async transcribe(samples, { withinMs, signal, ...options }) {
      const seconds = samples.length / LINE_RATE_HZ;
      if (seconds > MAX_CLIP_SECONDS) {
        throw new RangeError(`A clip of ${seconds} s is too long to recognise. Cut it at ${MAX_CLIP_SECONDS} s.`);
      }
      const { voiced, speechMs = seconds * 1000, partial = false, draft = "", before, context = NO_CONTEXT } = options;
      // Copied, because the caller may reuse its buffer while the job waits.
      return engine.run(
        "transcribe",
        { samples: samples.slice(), context, voiced, speechMs, partial, draft, before },
        { withinMs, signal },
      );
    },
    summarise: (samples, { context = NO_CONTEXT, ...options }) =>
      engine.run("summarise", { samples: samples.slice(), context }, options),
  };
}
