import { ELEMENT, type OnnxModel, transposed, type WeightBytes } from "#inference";
import { HEAD_WIDTH, HEADS, LAYERS, TransformerBuilder, WIDTH } from "./moonshine-graphs.ts";
import { readVocabulary } from "./moonshine-text.ts";
import { ExportedWeights } from "./moonshine-weights.ts";

/** Enough for the widest beam, even where the end is ruled out. */
const LIKELIEST = 5;

/** From `frames` to each decoder layer's `audioKeys` and `audioValues`, which hold for a whole decode. */
export async function buildAudioMemory(path: string, bytes: WeightBytes): Promise<OnnxModel> {
  const g = new TransformerBuilder(await ExportedWeights.read(path), bytes);
  const frames = g.input("frames");
  for (const index of LAYERS) {
    for (const [name, projection] of Object.entries({ audioKeys: "k_proj", audioValues: "v_proj" })) {
      const projected = g.evenLinear(frames, `/model/decoder/layers.${index}/encoder_attn/${projection}`);
      const byHead = g.op("Reshape", [projected, g.indices(1, -1, HEADS, HEAD_WIDTH)]);
      g.output(`${name}${index}`, g.op("Transpose", [byHead], { perm: [0, 2, 1, 3] }));
    }
  }
  return g.finish();
}

/**
 * From `tokens` and their `positions` [1, count] to `logProbabilities` [1, count, vocabulary] and the `likeliest` few
 * tokens of each. `mask` [1, 1, count, past and count] is added to the scores of attention, and so says which tokens
 * each one follows. `added` [caches, count, width] holds the tokens' keys and values, layer by layer, which later
 * passes take as rows of `past0`, `past1` and so on [1, past, width].
 */
export async function buildDecoder(path: string, bytes: WeightBytes, tokenizerPath: string): Promise<OnnxModel> {
  const g = new TransformerBuilder(await ExportedWeights.read(path), bytes);
  const positions = g.input("positions", "int64");
  const mask = g.input("mask");
  const published = g.weights.bytes("/model/decoder/embed_tokens/Gather");
  const rows = (await readVocabulary(tokenizerPath)).map(({ row }) =>
    published.bytes.subarray(row * WIDTH, (row + 1) * WIDTH),
  );
  const embedding = { ...published, bytes: Buffer.concat(rows), dims: [rows.length, WIDTH] };
  let x = g.op("DequantizeLinear", [
    g.op("Gather", [g.constant(embedding.bytes, embedding.dims), g.input("tokens", "int64")]),
    g.constant(embedding.scales, []),
    g.constant(Uint8Array.of(embedding.zero), []),
  ]);

  const added: string[] = [];
  const afterPast = (fresh: string) => g.op("Concat", [g.input(`past${added.push(fresh) - 1}`), fresh], { axis: 1 });
  for (const index of LAYERS) {
    const layer = `/model/decoder/layers.${index}`;
    const normal = g.normalise(x, `${layer}/input_layernorm`);
    const project = (names: string[]) => names.map((name) => g.linear(normal, name));
    const [queries = "", ...keysAndValues] = g.selfAttentionInputs(layer, positions, project);
    // The two inputs left out are a bias and a padding mask.
    const inputs = [queries, ...keysAndValues.map(afterPast), "", "", mask];
    const own = g.op("contrib.MultiHeadAttention", inputs, { num_heads: HEADS });
    x = g.op("Add", [x, g.linear(own, `${layer}/self_attn/dense`)]);

    const query = g.linear(g.normalise(x, `${layer}/post_attention_layernorm`), `${layer}/encoder_attn/q_proj`);
    const audio = [g.input(`audioKeys${index}`), g.input(`audioValues${index}`)];
    const heard = g.op("contrib.MultiHeadAttention", [query, ...audio], { num_heads: HEADS });
    x = g.op("Add", [x, g.linear(heard, `${layer}/encoder_attn/dense`)]);

    const wide = g.linearWithBias(g.normalise(x, `${layer}/final_layernorm`), `${layer}/mlp/up_proj`);
    const half = g.opWithOutputs("Split", [wide], { axis: -1 }, 2);
    const gated = g.op("Mul", [half(0), g.op("Mul", [half(1), g.op("Sigmoid", [half(1)])])]);
    x = g.op("Add", [x, g.linearWithBias(gated, `${layer}/mlp/down_proj`)]);
  }
  const logits = g.multiply(g.normalise(x, "/model/decoder/norm"), transposed(embedding));
  g.output("logProbabilities", g.op("LogSoftmax", [logits]));
  const likeliest = g.opWithOutputs("TopK", [logits, g.indices(LIKELIEST)], {}, 2)(1);
  g.output("likeliest", g.op("Cast", [likeliest], { to: ELEMENT.float32 }));
  g.output("added", g.op("Concat", added, { axis: 0 }));
  return g.finish();
}
