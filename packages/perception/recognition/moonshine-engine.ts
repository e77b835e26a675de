import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { concat, resample } from "#audio";
import type { Transcript } from "#core";
import {
  type Floats,
  fastestExactBytes,
  HEAVY_THREADS,
  longs,
  type ModelFile,
  type ModelFiles,
  openDerived,
  type Session,
} from "#inference";
import { buildAudioMemory, buildDecoder } from "./moonshine-decoder.ts";
import { buildEncoder } from "./moonshine-encoder.ts";
import { HEAD_WIDTH, HEADS, LAYERS } from "./moonshine-graphs.ts";
import { type DecoderStep, greedySearch } from "./moonshine-search.ts";

const MODEL_RATE_HZ = 16_000;
/** The model mishears the last word of a clip that stops dead. It also needs 56 ms of input to run at all. */
const CLOSING_SILENCE = new Float32Array(0.25 * MODEL_RATE_HZ);
/** More than fast speech needs, even when it is digits with a token each and one between them. */
const MAX_TOKENS_PER_SECOND = 10;
const SPARE_TOKENS = 10;

export interface Clip {
  samples: Float32Array;
  rateHz: number;
  voiced: boolean;
  draft: string;
}

/** The keys or values of the first `count` positions. */
function firstPositions(cache: Floats | undefined, count: number): Floats {
  if (cache?.dims[2] === count) return cache;
  const data = new Float32Array(HEADS * count * HEAD_WIDTH);
  for (let head = 0; cache && head < HEADS; head++) {
    const start = (head * cache.data.length) / HEADS;
    data.set(cache.data.subarray(start, start + count * HEAD_WIDTH), head * count * HEAD_WIDTH);
  }
  return { data, dims: [1, HEADS, count, HEAD_WIDTH] };
}

type DecoderOutput = "logProbabilities" | `${"keys" | "values"}${(typeof LAYERS)[number]}`;

function decoderStep(decoder: Session<DecoderOutput>, audioMemory: Record<string, Floats>): DecoderStep {
  let previous: Record<DecoderOutput, Floats> | undefined;
  return async (kept, tokens) => {
    const past = LAYERS.flatMap((layer) => [
      [`pastKeys${layer}`, firstPositions(previous?.[`keys${layer}`], kept)],
      [`pastValues${layer}`, firstPositions(previous?.[`values${layer}`], kept)],
    ]);
    previous = await decoder.run({
      ...audioMemory,
      ...Object.fromEntries(past),
      tokens: longs(tokens, [1, tokens.length]),
      position: longs([kept], [1]),
    });
    const { data } = previous.logProbabilities;
    const size = data.length / tokens.length;
    return tokens.map((_, i) => data.subarray(i * size, (i + 1) * size));
  };
}

export async function load(files: ModelFiles<"moonshine-base">) {
  const bytes = await fastestExactBytes();
  const derivation = (name: string, source: ModelFile, build: typeof buildEncoder) => ({
    name: `${name}-${bytes}`,
    source,
    recipe: import.meta.resolve(name === "encoder" ? "./moonshine-encoder.js" : "./moonshine-decoder.js"),
    build: (path: string) => build(path, bytes),
  });
  const encoder = await openDerived<"frames" | "summary">(
    derivation("encoder", files.encoder, buildEncoder),
    HEAVY_THREADS,
  );
  const memory = await openDerived(derivation("memory", files.decoder, buildAudioMemory), HEAVY_THREADS);
  // A decoder step waits on memory, not on arithmetic, and a second thread only slows it.
  const decoder = await openDerived<DecoderOutput>(derivation("decoder", files.decoder, buildDecoder), 1);
  const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer.path, "utf8")), {});

  function encode({ samples, rateHz }: Pick<Clip, "samples" | "rateHz">) {
    const data = concat([resample(samples, rateHz, MODEL_RATE_HZ), CLOSING_SILENCE]);
    return encoder.run({ samples: { data, dims: [1, 1, data.length] } });
  }

  async function transcribe({ samples, rateHz, voiced, draft }: Clip, signal: AbortSignal): Promise<Transcript> {
    const { frames, summary } = await encode({ samples, rateHz });
    signal.throwIfAborted();
    const { tokens, confidence } = await greedySearch(decoderStep(decoder, await memory.run({ frames })), {
      draft: draft ? tokenizer.encode(draft, { add_special_tokens: false }).ids : [],
      voiced,
      maxTokens: Math.ceil(SPARE_TOKENS + (MAX_TOKENS_PER_SECOND * samples.length) / rateHz),
      signal,
    });
    const text = tokens.length > 0 ? tokenizer.decode(tokens, { skip_special_tokens: true }).trim() : "";
    return { text, confidence, summary: summary.data };
  }

  const silence = { samples: new Float32Array(MODEL_RATE_HZ / 2), rateHz: MODEL_RATE_HZ / 2 };
  await transcribe({ ...silence, voiced: false, draft: "Warm up." }, new AbortController().signal);
  return { transcribe, summarise: async (clip: Pick<Clip, "samples" | "rateHz">) => (await encode(clip)).summary.data };
}
