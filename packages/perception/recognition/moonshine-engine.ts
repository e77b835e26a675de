import { setImmediate } from "node:timers/promises";
import { type Context, LINE_RATE_HZ, NO_CONTEXT, type Transcript } from "#core";
import { fastestExactBytes, HEAVY_THREADS, longs, type ModelFile, type ModelFiles, openDerived } from "#inference";
import { isValueKind } from "#language";
import { chooseAnswer } from "./answer-choice.ts";
import { type Beam, beamSearch } from "./beam-search.ts";
import { buildAudioMemory, buildDecoder } from "./moonshine-decoder.ts";
import { buildEncoder } from "./moonshine-encoder.ts";
import { inBlocks, SAMPLES_PER_FRAME } from "./moonshine-front.ts";
import { loadTokens } from "./moonshine-text.ts";
import { type DecoderOutput, treeDecoder } from "./moonshine-tree.ts";
import { asContinuing, loadPrimers, type Primer, primed } from "./primer.ts";
import { steererOf } from "./steering.ts";

/** More than fast speech needs, even when it is digits with a token each and one between them. */
const MAX_TOKENS_PER_SECOND = 10;
const SPARE_TOKENS = 10;
const MAX_CANDIDATES = 8;

/** A partial is soon replaced. A value is worth a wider search, whose runners-up also say how sure it is. */
const BEAMS: Record<"partial" | "speech" | "value", Beam> = {
  partial: { width: 1, margin: 0 },
  speech: { width: 3, margin: 3 },
  value: { width: 4, margin: 5 },
};

/** At the line's rate. */
export interface Clip {
  samples: Float32Array;
  context: Context;
  before?: Primer;
}

export interface Recognising extends Clip {
  voiced: boolean;
  speechMs: number;
  partial: boolean;
  draft: string;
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
  const forTokens = (path: string) => buildDecoder(path, bytes, files.tokenizer.path);
  // A decoder step waits on memory, not on arithmetic, and a second thread only slows it.
  const decoder = await openDerived<DecoderOutput>(derivation("decoder", files.decoder, forTokens), 1);
  const [tokens, primerFor] = await Promise.all([loadTokens(files.tokenizer.path), loadPrimers()]);
  const steer = steererOf(tokens.pieces);
  const countPieces = (word: string) => tokens.encode(word.charAt(0) + word.slice(1).toLowerCase()).length;

  function encode({ samples, context, before }: Clip) {
    const primer = primerFor(context.expected, before);
    const skip = longs([Math.floor(primer.samples.length / SAMPLES_PER_FRAME)], [1]);
    return encoder.run({ samples: inBlocks(primed(samples, primer)), skip });
  }

  async function transcribe(job: Recognising, signal: AbortSignal): Promise<Transcript> {
    const { samples, context, voiced, speechMs, partial } = job;
    const primer = primerFor(context.expected, job.before);
    const { frames, summary } = await encode(job);
    // The message that cancels a job is read only when the event loop turns.
    await setImmediate();
    signal.throwIfAborted();
    const found = await beamSearch(treeDecoder(decoder, await memory.run({ frames })), {
      ...BEAMS[partial ? "partial" : isValueKind(context.expected.kind) ? "value" : "speech"],
      leaning: steer(context, speechMs),
      given: tokens.encode(primer.text),
      draft: tokens.encode(asContinuing(primer, job.draft)),
      voiced,
      maxTokens: Math.ceil(SPARE_TOKENS + (MAX_TOKENS_PER_SECOND * samples.length) / LINE_RATE_HZ),
      signal,
    });
    const candidates = found.slice(0, MAX_CANDIDATES).map((each) => ({ ...each, text: tokens.decode(each.tokens) }));
    return { ...chooseAnswer(candidates, { context, speechMs, countPieces }), summary: summary.data };
  }

  const silence = { samples: new Float32Array(LINE_RATE_HZ / 2), context: NO_CONTEXT };
  await transcribe(
    { ...silence, voiced: false, speechMs: 0, partial: false, draft: "Warm up." },
    new AbortController().signal,
  );
  return { transcribe, summarise: async (clip: Clip) => (await encode(clip)).summary.data };
}
