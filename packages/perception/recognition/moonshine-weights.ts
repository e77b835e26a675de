import { type ByteMatrix, type OnnxNode, type OnnxWeight, quantise, readOnnx } from "#inference";

export interface Weight {
  values: Float32Array;
  dims: number[];
}

/** Looks up the weights of Moonshine's published ONNX export, which names most of them only through their nodes. */
export class ExportedWeights {
  readonly #nodes: OnnxNode[];
  readonly #byName: Map<string, OnnxWeight>;

  private constructor(nodes: OnnxNode[], weights: OnnxWeight[]) {
    this.#nodes = nodes;
    this.#byName = new Map(weights.map((weight) => [weight.name, weight]));
  }

  static async read(path: string): Promise<ExportedWeights> {
    const { nodes, weights } = (await readOnnx(path)).graph;
    const branchNodes = nodes.flatMap((node) => node.attributes.flatMap(({ graph }) => graph?.nodes ?? []));
    return new ExportedWeights([...nodes, ...branchNodes], weights);
  }

  /** The weights of a linear layer, whether they were published as floats or as bytes. */
  matrix(layer: string): ByteMatrix {
    const quantised = `${layer}/MatMul_quant`;
    if (this.#nodes.some((node) => node.name === quantised)) return this.bytes(quantised);
    const { values, dims } = this.floats(`${layer}/MatMul`);
    return quantise(values, dims);
  }

  /** The `index`th weight that the node reads. */
  floats(nodeName: string, index = 0): Weight {
    const { raw, dims } = this.#readBy(nodeName, index);
    return { values: new Float32Array(new Uint8Array(raw).buffer), dims };
  }

  bytes(nodeName: string): ByteMatrix {
    const { name, raw, dims } = this.#readBy(nodeName, 0);
    const scale = this.#byName.get(name.replace(/quantized$/, "scale"))?.floats?.[0];
    const zero = this.#byName.get(name.replace(/quantized$/, "zero_point"))?.ints?.[0];
    if (scale === undefined || zero === undefined) throw new Error(`Moonshine's ${name} is not quantised.`);
    return { bytes: new Uint8Array(raw), scales: Float32Array.of(scale), zero, dims };
  }

  #readBy(nodeName: string, index: number): OnnxWeight {
    const inputs = this.#nodes.find((node) => node.name === nodeName)?.inputs ?? [];
    const weight = inputs.flatMap((input) => this.#byName.get(input) ?? [])[index];
    if (!weight) throw new Error(`Moonshine's graph has no weight at ${nodeName}.`);
    return weight;
  }
}
