import { QuantisedGraphBuilder, type WeightBytes } from "#inference";
import type { ExportedWeights } from "./moonshine-weights.ts";

/*
 * Moonshine base, written again from its published weights with onnxruntime's fused operators. The published graphs
 * spend most of their time on bookkeeping nodes and on an output layer in floats, and they quantise all positions
 * together, so that checking several tokens at once would change the result.
 */

export const LAYERS = [0, 1, 2, 3, 4, 5, 6, 7] as const;
export const HEADS = 8;
export const HEAD_WIDTH = 52;
export const WIDTH = HEADS * HEAD_WIDTH;
const ROTARY_WIDTH = 32;
const ROTARY_BASE = 10_000;
/** The encoder gives 42 frames a second, so this covers 49 s. */
const MAX_POSITIONS = 2048;

export class TransformerBuilder extends QuantisedGraphBuilder {
  readonly weights: ExportedWeights;
  #rotaryTables: string[] | undefined;

  constructor(weights: ExportedWeights, bytes: WeightBytes) {
    super(bytes);
    this.weights = weights;
  }

  weight(node: string, index = 0): string {
    const { values, dims } = this.weights.floats(node, index);
    return this.constant(values, dims);
  }

  linear(x: string, layer: string): string {
    return this.multiply(x, this.weights.matrix(layer));
  }

  /** For frames of audio that have been normalised or averaged. Tokens must not depend on which others share a pass. */
  evenLinear(x: string, layer: string): string {
    return this.multiplyEven(x, this.weights.matrix(layer));
  }

  linearWithBias(x: string, layer: string): string {
    return this.op("Add", [this.linear(x, layer), this.weight(`${layer}/Add`)]);
  }

  normalise(x: string, layer: string): string {
    return this.op("LayerNormalization", [x, this.weight(`${layer}/Mul`)]);
  }

  /** Rotary position encoding, given the position of each row, or of the first alone. */
  rotate(x: string, start: string): string {
    const pairs = ROTARY_WIDTH / 2;
    const angle = (i: number) => Math.floor(i / pairs) * ROTARY_BASE ** (-(i % pairs) / pairs);
    this.#rotaryTables ??= [Math.cos, Math.sin].map((wave) =>
      this.constant(
        Float32Array.from({ length: MAX_POSITIONS * pairs }, (_, i) => wave(angle(i))),
        [MAX_POSITIONS, pairs],
      ),
    );
    const attributes = { interleaved: 1, num_heads: HEADS, rotary_embedding_dim: ROTARY_WIDTH };
    return this.op("contrib.RotaryEmbedding", [x, start, ...this.#rotaryTables], attributes);
  }

  /** The queries, keys and values of a layer's attention to its own input, given the products with their weights. */
  selfAttentionInputs(layer: string, start: string, project: (layers: string[]) => string[]): string[] {
    const products = project(["q", "k", "v"].map((name) => `${layer}/self_attn/${name}_proj`));
    return products.map((product, index) => (index < 2 ? this.rotate(product, start) : product));
  }
}
