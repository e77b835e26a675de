import { type OnnxModel, quantise, type WeightBytes } from "#inference";
import { convolve } from "./moonshine-front.ts";
import { HEADS, LAYERS, TransformerBuilder, WIDTH } from "./moonshine-graphs.ts";
import { ExportedWeights } from "./moonshine-weights.ts";

/** The middle of the encoder still carries the manner of a voice, and its upper part knows words from other sounds. */
const SUMMARISED_LAYERS = [2, 6];

/**
 * Normalises `x` and multiplies it by each layer's weights. A few channels are far larger than the rest, which would
 * leave those few levels. The weights show which, by being small for them, so size is moved from one side to the other.
 */
function balancedProducts(g: TransformerBuilder, x: string, norm: string, layers: string[]): string[] {
  const matrices = layers.map((layer) => g.weights.floats(`${layer}/MatMul`));
  const channelOf = (index: number, values: Float32Array) => Math.floor((index * WIDTH) / values.length);
  const shares = Float32Array.from({ length: WIDTH }, (_, channel) => {
    const rows = matrices.map(({ values, dims: [, size = 0] }) =>
      values.subarray(channel * size, (channel + 1) * size),
    );
    return Math.hypot(...rows.map((row) => Math.hypot(...row)));
  });
  const gains = g.weights.floats(`${norm}/Mul`).values.map((gain, channel) => gain * (shares[channel] ?? 1));
  const normal = g.op("LayerNormalization", [x, g.constant(gains)]);
  return matrices.map(({ values, dims }) => {
    const scaled = values.map((value, i) => value / (shares[channelOf(i, values)] ?? 1));
    return g.multiplyEven(normal, quantise(scaled, dims));
  });
}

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
    const inputs = g.selfAttentionInputs(layer, start, (names) =>
      balancedProducts(g, x, `${layer}/input_layernorm`, names),
    );
    const attended = g.op("contrib.MultiHeadAttention", inputs, { num_heads: HEADS });
    x = g.op("Add", [x, g.evenLinear(attended, `${layer}/self_attn/dense`)]);
    const [wide = ""] = balancedProducts(g, x, `${layer}/post_attention_layernorm`, [`${layer}/mlp/fc1`]);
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
