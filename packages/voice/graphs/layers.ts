import { type OnnxGraph, QuantisedGraphBuilder, quantise, type WeightBytes } from "#inference";

/*
 * A Piper voice (VITS), written again from its published weights as three graphs: text, flow and vocoder. Only the
 * first has to see a whole phrase. They hold no random nodes, so noise is supplied by the caller, and no masks, since
 * they take one phrase at a time. The names of the nodes are the same in every voice of the manifest.
 */

export interface Weight {
  values: Float32Array;
  dims: number[];
}

/** As the end of a slice. */
export const END = 2 ** 31;

/** Builds layers on tensors with one row for each step in time, and one column for each channel. */
export class LayerBuilder extends QuantisedGraphBuilder {
  readonly #published: OnnxGraph;
  readonly #neighbours = new Map<string, string>();
  /** 0, 1, 2 and so on as a column, with one row for each of the graph's steps. */
  #steps = "";

  constructor(published: OnnxGraph, bytes: WeightBytes = "unsigned") {
    super(bytes);
    this.#published = published;
  }

  /** The `index`th weight that a node of the published graph reads. */
  published(nodeName: string, index = 0): Weight {
    const { nodes, weights } = this.#published;
    const inputs = nodes.find((node) => node.name === nodeName)?.inputs ?? [];
    const weight = inputs.flatMap((input) => weights.find(({ name }) => name === input) ?? [])[index];
    if (!weight) throw new Error(`The voice's graph has no weight at ${nodeName}.`);
    return { values: new Float32Array(new Uint8Array(weight.raw).buffer), dims: weight.dims };
  }

  weight(nodeName: string, index = 0): string {
    const { values, dims } = this.published(nodeName, index);
    return this.constant(values, dims);
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  reshape(x: string, ...dims: number[]): string {
    return this.op("Reshape", [x, this.indices(...dims)]);
  }

  columns(x: string, from: number, to: number, step = 1): string {
    return this.op("Slice", [x, ...[from, to, 1, step].map((value) => this.indices(value))]);
  }

  /** Says that the graph has as many steps as `x` has rows, and returns their numbers as a column. */
  countSteps(x: string): string {
    const [zero = "", one = ""] = [0n, 1n].map((value) => this.constant(BigInt64Array.of(value), []));
    const count = this.op("Gather", [this.op("Shape", [x]), zero]);
    this.#steps = this.reshape(this.op("Range", [zero, count, one]), -1, 1);
    return this.#steps;
  }

  /** For each step, the rows that a kernel covers in a tensor that is padded by half its reach. */
  neighbours(size: number, dilation = 1): string {
    const key = `${size} ${dilation}`;
    const offsets = Array.from({ length: size }, (_, tap) => tap * dilation);
    const rows = this.#neighbours.get(key) ?? this.op("Add", [this.#steps, this.indices(...offsets)]);
    this.#neighbours.set(key, rows);
    return rows;
  }

  /** From [steps, channels] to [steps, size, channels], with zeros beyond the ends. */
  around(x: string, size: number, dilation = 1): string {
    const reach = (dilation * (size - 1)) / 2;
    return this.op("Gather", [this.op("Pad", [x, this.indices(reach, 0, reach, 0)]), this.neighbours(size, dilation)]);
  }

  /** A convolution's kernel as a matrix, with a row for each tap of each input and a column for each output. */
  matrix(layer: string): Weight {
    const { values, dims } = this.published(`${layer}/Conv`);
    const [outputs = 1, inputs = 1, size = 1] = dims;
    const matrix = new Float32Array(values.length);
    for (let at = 0, output = 0; output < outputs; output++) {
      for (let input = 0; input < inputs; input++) {
        for (let tap = 0; tap < size; tap++) matrix[(tap * inputs + input) * outputs + output] = values[at++] ?? 0;
      }
    }
    return { values: matrix, dims: [size * inputs, outputs] };
  }

  /** A convolution as one matrix product, whose weights onnxruntime arranges once instead of at every run. */
  convolve(x: string, layer: string, precision: "floats" | "bytes" = "floats"): string {
    const [, , size = 1] = this.published(`${layer}/Conv`).dims;
    const rows = size === 1 ? x : this.op("Flatten", [this.around(x, size)]);
    const { values, dims } = this.matrix(layer);
    const bias = this.weight(`${layer}/Conv`, 1);
    if (precision === "floats") return this.op("Gemm", [rows, this.constant(values, dims), bias]);
    return this.op("Add", [this.multiply(rows, quantise(values, dims)), bias]);
  }

  normalise(x: string, layer: string): string {
    return this.op("LayerNormalization", [x, this.weight(`${layer}/Mul`), this.weight(`${layer}/Add_1`)]);
  }
}
