import { GraphBuilder } from "./graph-builder.ts";
import { encodeOnnx } from "./onnx-file.ts";
import { openSession } from "./session.ts";

/** How a graph stores its weights. The results are the same either way, on a processor that computes both exactly. */
export type WeightBytes = "signed" | "unsigned";

/** Each value is `(byte - zero) * scale`, with one scale for the whole matrix or one for each column. */
export interface ByteMatrix {
  bytes: Uint8Array;
  scales: Float32Array;
  zero: number;
  dims: number[];
}

/** The tensors that stand for an input in 8 bits. */
type Rounded = Record<"bytes" | "step" | "zero", string>;

const MIDDLE = 128;
const REACH = 127;

export function quantise(values: Float32Array, dims: number[]): ByteMatrix {
  const scales = new Float32Array(dims[1] ?? 1).fill(1e-12);
  for (let i = 0; i < values.length; i++) {
    scales[i % scales.length] = Math.max(scales[i % scales.length] ?? 0, Math.abs(values[i] ?? 0) / REACH);
  }
  const bytes = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) {
    bytes[i] = MIDDLE + Math.round((values[i] ?? 0) / (scales[i % scales.length] ?? 1));
  }
  return { bytes, scales, zero: MIDDLE, dims };
}

/** For a matrix with a single scale. */
export function transposed(matrix: ByteMatrix): ByteMatrix {
  const [rows = 0, columns = 0] = matrix.dims;
  const bytes = new Uint8Array(matrix.bytes.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      bytes[column * rows + row] = matrix.bytes[row * columns + column] ?? 0;
  }
  return { ...matrix, bytes, dims: [columns, rows] };
}

export class QuantisedGraphBuilder extends GraphBuilder {
  readonly #weightBytes: WeightBytes;
  /** The rounded form of each input, which all the products that take it share. */
  readonly #byRow = new Map<string, { rounded: Rounded; peak: string }>();
  readonly #asWhole = new Map<string, Rounded>();

  constructor(weightBytes: WeightBytes) {
    super();
    this.#weightBytes = weightBytes;
  }

  /** A matrix product in 8-bit integers. Each row of `x` has its own scale, so no row's result depends on another. */
  multiply(x: string, matrix: ByteMatrix): string {
    const rows = this.#byRow.get(x) ?? this.#roundRows(x);
    this.#byRow.set(x, rows);
    return this.op("Mul", [this.#product(rows.rounded, matrix), rows.peak]);
  }

  /** A quicker product, for rows that are all of about one size. They share a scale. */
  multiplyEven(x: string, matrix: ByteMatrix): string {
    const rounded = this.#asWhole.get(x) ?? this.#roundWhole(x);
    this.#asWhole.set(x, rounded);
    return this.#product(rounded, matrix);
  }

  #roundRows(x: string) {
    const step = this.constant(Float32Array.of(1 / REACH), []);
    const zero = this.constant(Uint8Array.of(MIDDLE), []);
    const peak = this.op("ReduceMax", [this.op("Abs", [x])], { axes: [-1] });
    const bytes = this.op("QuantizeLinear", [this.op("Div", [x, peak]), step, zero]);
    return { rounded: { bytes, step, zero }, peak };
  }

  #roundWhole(x: string): Rounded {
    const output = this.opWithOutputs("DynamicQuantizeLinear", [x], {}, 3);
    return { bytes: output(0), step: output(1), zero: output(2) };
  }

  #product(x: Rounded, { bytes, scales, zero, dims }: ByteMatrix): string {
    const stored = (values: Uint8Array) =>
      this.#weightBytes === "signed" ? new Int8Array(values.map((byte) => byte ^ MIDDLE).buffer) : values;
    return this.op("contrib.MatMulIntegerToFloat", [
      x.bytes,
      this.constant(stored(bytes), dims),
      x.step,
      this.constant(scales),
      x.zero,
      this.constant(stored(Uint8Array.of(zero)), []),
    ]);
  }
}

/** Signed weights are faster, but x86 processors without VNNI add their products in 16 bits, which can overflow. */
export async function fastestExactBytes(): Promise<WeightBytes> {
  const size = 64;
  const ones = { data: new Float32Array(size * size).fill(1), dims: [size, size] };
  const graph = new QuantisedGraphBuilder("signed");
  graph.output("product", graph.multiply(graph.input("x"), quantise(ones.data, ones.dims)));
  const session = await openSession<"product">(await encodeOnnx(graph.finish()), 1);
  const { product } = await session.run({ x: ones });
  return product.data.every((value) => Math.round(value) === size) ? "signed" : "unsigned";
}
