import { ELEMENT, type OnnxAttribute, type OnnxGraph, type OnnxModel } from "./onnx-file.ts";

const ATTRIBUTE = { float: 1, int: 2, ints: 7 } as const;
/** onnxruntime's own fused operators. */
const CONTRIB = "com.microsoft";

type Attributes = Record<string, number | number[]>;

function attribute([name, value]: [string, number | number[]]): OnnxAttribute {
  if (Array.isArray(value)) return { name, type: ATTRIBUTE.ints, ints: value };
  return Number.isInteger(value)
    ? { name, type: ATTRIBUTE.int, int: value }
    : { name, type: ATTRIBUTE.float, float: value };
}

function elementOf(values: Float32Array | Uint8Array | Int8Array | BigInt64Array): number {
  if (values instanceof Float32Array) return ELEMENT.float32;
  if (values instanceof BigInt64Array) return ELEMENT.int64;
  return values instanceof Int8Array ? ELEMENT.int8 : ELEMENT.uint8;
}

/** Writes an ONNX graph. Each method takes and returns the names of tensors. */
export class GraphBuilder {
  readonly #graph: OnnxGraph = { name: "graph", nodes: [], weights: [], inputs: [], outputs: [] };

  input(name: string, element: keyof typeof ELEMENT = "float32"): string {
    this.#graph.inputs.push({ name, type: { tensor: { element: ELEMENT[element] } } });
    return name;
  }

  output(name: string, tensor: string): void {
    this.#graph.nodes.push({ name, op: "Identity", inputs: [tensor], outputs: [name], attributes: [] });
    this.#graph.outputs.push({ name, type: { tensor: { element: ELEMENT.float32 } } });
  }

  constant(values: Float32Array | Uint8Array | Int8Array | BigInt64Array, dims = [values.length]): string {
    const name = `constant${this.#graph.weights.length}`;
    const raw = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#graph.weights.push({ name, type: elementOf(values), dims, raw });
    return name;
  }

  /** A list of sizes or axes. */
  indices(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds an operator and returns its first output. `contrib.Name` is one of onnxruntime's own. */
  op(op: string, inputs: string[], attributes: Attributes = {}): string {
    return this.opWithOutputs(op, inputs, attributes, 1)(0);
  }

  opWithOutputs(op: string, inputs: string[], attributes: Attributes, count: number): (index: number) => string {
    const name = `${op}${this.#graph.nodes.length}`;
    const outputAt = (index: number) => `${name}:${index}`;
    this.#graph.nodes.push({
      name,
      op: op.replace("contrib.", ""),
      domain: op.startsWith("contrib.") ? CONTRIB : "",
      inputs,
      outputs: Array.from({ length: count }, (_, index) => outputAt(index)),
      attributes: Object.entries(attributes).map(attribute),
    });
    return outputAt;
  }

  finish(): OnnxModel {
    const opsets = [
      { domain: "", version: 17 },
      { domain: CONTRIB, version: 1 },
    ];
    return { irVersion: 8, opsets, graph: this.#graph };
  }
}
