import { GraphBuilder, type OnnxModel, readOnnx } from "#inference";

/** A window's spectrum is taken from this many frames. */
export const FRAMES = { count: 4, length: 128, hop: 64 };
const ENCODER_STRIDES = [1, 2, 2, 1];

interface Weight {
  values: Float32Array;
  dims: number[];
}

/** The published graph holds a network for each sample rate, and that for 8 kHz is the `else` branch. */
async function readWeights(path: string): Promise<(name: string) => Weight> {
  const attributes = (await readOnnx(path)).graph.nodes.flatMap((node) => node.attributes);
  const nodes = attributes.find(({ name }) => name === "else_branch")?.graph?.nodes ?? [];
  return (name) => {
    const tensor = nodes.find(({ outputs }) => outputs[0]?.endsWith(name))?.attributes[0]?.tensor;
    if (!tensor) throw new Error(`Silero's graph has no weight ${name}.`);
    return { values: new Float32Array(new Uint8Array(tensor.raw).buffer), dims: tensor.dims };
  };
}

/** A padded convolution over a few steps, as one matrix with a row for each output. Steps are the outer index of both sides. */
function unrolled(
  { values, dims: [outputs = 0, inputs = 0, taps = 0] }: Weight,
  steps: number,
  stride: number,
): Weight {
  const [rows, columns] = [Math.ceil(steps / stride) * outputs, steps * inputs];
  const matrix = new Float32Array(rows * columns).map((_, at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    const tap = Math.floor(column / inputs) - stride * Math.floor(row / outputs) + (taps >> 1);
    return tap >= 0 && tap < taps ? (values[((row % outputs) * inputs + (column % inputs)) * taps + tap] ?? 0) : 0;
  });
  return { values: matrix, dims: [rows, columns] };
}

/**
 * Silero at 8 kHz as plain matrix products, which share their work across a batch. The published graph convolves each
 * call's four frames apart, among branches and reshaping that cost more than the arithmetic.
 */
export async function buildSilero(path: string): Promise<OnnxModel> {
  const weight = await readWeights(path);
  const graph = new GraphBuilder();
  const op = graph.op.bind(graph);
  const linear = (x: string, { values, dims: [rows = 0] }: Weight, bias?: Float32Array) => {
    const matrix = graph.constant(values, [rows, values.length / rows]);
    const biases = new Float32Array(rows).map((_, row) => bias?.[row % bias.length] ?? 0);
    return op("Gemm", [x, matrix, graph.constant(biases)], { transB: 1 });
  };
  const split = (x: string, parts: number) => graph.opWithOutputs("Split", [x], { axis: 1 }, parts);

  const basis = weight("stft.forward_basis_buffer");
  const spectrum = linear(graph.input("frames"), basis);
  const squares = split(op("Mul", [spectrum, spectrum]), 2);
  const magnitudes = op("Sqrt", [op("Add", [squares(0), squares(1)])]);
  let steps = FRAMES.count;
  let x = op("Reshape", [magnitudes, graph.indices(-1, (steps * (basis.dims[0] ?? 0)) / 2)]);
  for (const [layer, stride] of ENCODER_STRIDES.entries()) {
    const name = `encoder.${layer}.reparam_conv`;
    x = op("Relu", [linear(x, unrolled(weight(`${name}.weight`), steps, stride), weight(`${name}.bias`).values)]);
    steps = Math.ceil(steps / stride);
  }

  const state = split(graph.input("state"), 2);
  const gatesOf = (input: string, side: string) =>
    linear(input, weight(`rnn.weight_${side}`), weight(`rnn.bias_${side}`).values);
  const gates = split(op("Add", [gatesOf(x, "ih"), gatesOf(state(0), "hh")]), 4);
  const gated = (gate: number, value: string) => op("Mul", [op("Sigmoid", [gates(gate)]), value]);
  const cell = op("Add", [gated(0, op("Tanh", [gates(2)])), gated(1, state(1))]);
  const hidden = gated(3, op("Tanh", [cell]));
  const score = linear(op("Relu", [hidden]), weight("decoder.2.weight"), weight("decoder.2.bias").values);
  graph.output("results", op("Concat", [hidden, cell, op("Sigmoid", [score])], { axis: 1 }));
  return graph.finish();
}
