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
  readonly #rowsOf = new Map<string, { bytes: string; peak: string }>();
  readonly #step = this.constant(Float32Array.of(1 / REACH), []);
  readonly #middle = this.constant(Uint8Array.of(MIDDLE), []);

  constructor(weightBytes: WeightBytes) {
    super();
    this.#weightBytes = weightBytes;
  }

  /** A matrix product in 8-bit integers. Each row of `x` has its own scale, so no row's result depends on another. */
  multiply(x: string, { bytes, scales, zero, dims }: ByteMatrix): string {
    const stored = (values: Uint8Array) =>
      this.#weightBytes === "signed" ? new Int8Array(values.map((byte) => byte ^ MIDDLE).buffer) : values;
    const rows = this.#rowsOf.get(x) ?? this.#quantiseRows(x);
    this.#rowsOf.set(x, rows);
    const product = this.op("contrib.MatMulIntegerToFloat", [
      rows.bytes,
      this.constant(stored(bytes), dims),
      this.#step,
      this.constant(scales),
      this.#middle,
      this.constant(stored(Uint8Array.of(zero)), []),
    ]);
    return this.op("Mul", [product, rows.peak]);
  }

  #quantiseRows(x: string) {
    const peak = this.op("ReduceMax", [this.op("Abs", [x])], { axes: [-1] });
    return { bytes: this.op("QuantizeLinear", [this.op("Div", [x, peak]), this.#step, this.#middle]), peak };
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
