import type { OnnxModel, WeightBytes } from "#inference";
import { convolve } from "./moonshine-front.ts";
import { HEADS, LAYERS, TransformerBuilder, WIDTH } from "./moonshine-graphs.ts";
import { ExportedWeights } from "./moonshine-weights.ts";

/** The middle of the encoder still carries the manner of a voice, and its upper part knows words from other sounds. */
const SUMMARISED_LAYERS = [2, 6];

/**
 * From `samples`, as `inBlocks` gives them, to `frames` [1, frames, width], and a `summary` of those after `skip`.
 * The heads in models/ are trained on the summary, so a change to it needs `npm run train:sounds`.
 */
export async function buildEncoder(path: string, bytes: WeightBytes): Promise<OnnxModel> {
  const g = new TransformerBuilder(await ExportedWeights.read(path), bytes);
  let x = convolve(g, g.input("samples"));
  const start = g.indices(0);
  const skip = g.input("skip", "int64");
  const summary: string[] = [];
  for (const index of LAYERS) {
    const layer = `/layers.${index}`;
    const inputs = g.selfAttentionInputs(x, layer, start, "evenLinear");
    const attended = g.op("contrib.MultiHeadAttention", inputs, { num_heads: HEADS });
    x = g.op("Add", [x, g.evenLinear(attended, `${layer}/self_attn/dense`)]);
    const wide = g.evenLinear(g.normalise(x, `${layer}/post_attention_layernorm`), `${layer}/mlp/fc1`);
    const active = g.op("contrib.BiasGelu", [wide, g.weight(`${layer}/mlp/fc1/Add`)]);
    x = g.op("Add", [x, g.linearWithBias(active, `${layer}/mlp/fc2`)]);
    if (!SUMMARISED_LAYERS.includes(index)) continue;
    const scaled = g.op("LayerNormalization", [x, g.constant(new Float32Array(WIDTH).fill(1))]);
    const ofClip = g.op("Slice", [scaled, skip, g.indices(2 ** 31), g.indices(1)]);
    summary.push(...["ReduceMean", "ReduceMax"].map((pool) => g.op(pool, [ofClip], { axes: [1] })));
  }
  g.output("frames", g.normalise(x, "/layer_norm"));
  g.output("summary", g.op("Concat", summary, { axis: 2 }));
  return g.finish();
}
