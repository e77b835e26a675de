import { type OnnxModel, readOnnx } from "#inference";
import { CHANNELS, type Span } from "../frames.ts";
import { LayerBuilder, type Weight } from "./layers.ts";

/*
 * Signals are images of one row, [1, channels, 1, steps], because onnxruntime has its fast kernels only for
 * convolutions in two dimensions. It stays in floats: in 8 bits each stage adds about as much noise as mu-law, or more.
 */

/** Each stage makes `factor` steps of one. A sample depends on up to `margin` of the stage's steps on each side. */
const STAGES = [
  { factor: 8, channels: 128, margin: 54 },
  { factor: 8, channels: 64, margin: 59 },
  { factor: 4, channels: 32, margin: 48 },
];
/** The dilations of the two convolutions in each of a stage's three blocks. */
const BLOCKS = [
  [1, 2],
  [2, 6],
  [3, 12],
];
const SLOPE = 0.1;
const LAST_SLOPE = 0.01;
/** The fast kernels compute this many channels at once, so the last layer gives as many samples in each step. */
const SAMPLES_PER_STEP = 16;

/** The kernel [outputs, inputs, 1, size] with the given value at each place. */
function kernelOf(dims: number[], at: (output: number, input: number, tap: number) => number | undefined): Weight {
  const [outputs = 1, inputs = 1, size = 1] = dims;
  const values = Float32Array.from(
    { length: outputs * inputs * size },
    (_, i) => at(Math.floor(i / (inputs * size)), Math.floor(i / size) % inputs, i % size) ?? 0,
  );
  return { values, dims: [outputs, inputs, 1, size] };
}

class VocoderBuilder extends LayerBuilder {
  toImage(rows: string, channels: number): string {
    return this.op("Transpose", [this.reshape(rows, 1, 1, -1, channels)], { perm: [0, 3, 1, 2] });
  }

  /** Where the image has more channels, each of its steps becomes several rows. */
  toRows(image: string, channels: number): string {
    return this.reshape(this.op("Transpose", [image], { perm: [0, 2, 3, 1] }), -1, channels);
  }

  /** Keeps the rows that `cutsFor` says. */
  cut(rows: string, index: number): string {
    const [start = "", end = ""] = [0, 1].map((side) => this.op("Gather", ["cuts", this.indices(2 * index + side)]));
    return this.op("Slice", [rows, start, end]);
  }

  /** Only what a convolution gives stays in the fast kernels' layout, through the sums and activations after it. */
  scale(x: string, channels: number, factor = 1): string {
    const each = this.constant(new Float32Array(channels).fill(factor), [channels, 1, 1, 1]);
    return this.op("Conv", [x, each], { group: channels });
  }

  leaky(x: string, channels: number, alpha = SLOPE, factor = 1): string {
    return this.op("LeakyRelu", [this.scale(x, channels, factor)], { alpha });
  }

  filter(x: string, layer: string, dilation = 1): string {
    const { values, dims } = this.published(`${layer}/Conv`);
    const reach = (dilation * ((dims[2] ?? 1) - 1)) / 2;
    const inputs = [x, this.constant(values, dims.toSpliced(2, 0, 1)), this.weight(`${layer}/Conv`, 1)];
    return this.op("Conv", inputs, { dilations: [1, dilation], pads: [0, reach, 0, reach] });
  }

  /** A transposed convolution as an ordinary one. It gives half a `factor` of further rows at each end. */
  upsample(x: string, layer: string, factor: number): string {
    const { values, dims } = this.published(`${layer}/ConvTranspose`);
    const [inputs = 1, outputs = 1, size = 1] = dims;
    const kernel = kernelOf([factor * outputs, inputs, 2], (output, input, tap) => {
      const phase = Math.floor(output / outputs);
      return values[(input * outputs + (output % outputs)) * size + phase + (1 - tap) * factor];
    });
    const bias = this.op("Tile", [this.weight(`${layer}/ConvTranspose`, 1), this.indices(factor)]);
    const wide = this.op("Conv", [x, this.constant(kernel.values, kernel.dims), bias], { pads: [0, 1, 0, 1] });
    return this.toRows(wide, outputs);
  }

  toSamples(x: string): string {
    const { values, dims } = this.published("/dec/conv_post/Conv");
    const [, inputs = 1, size = 1] = dims;
    const kernel = kernelOf([SAMPLES_PER_STEP, inputs, SAMPLES_PER_STEP + size - 1], (output, input, tap) =>
      tap >= output && tap < output + size ? values[input * size + tap - output] : 0,
    );
    const reach = (size - 1) / 2;
    const attributes = { strides: [1, SAMPLES_PER_STEP], pads: [0, reach, 0, reach] };
    const sums = this.op("Conv", [x, this.constant(kernel.values, kernel.dims)], attributes);
    return this.op("Tanh", [this.toRows(sums, 1)]);
  }
}

/** What each stage keeps of `count` frames so that those of the span come out exactly, and then what they are. */
export function cutsFor({ from, to }: Span, count: number): number[] {
  const cuts: number[] = [];
  let stepsPerFrame = 1;
  let first = 0;
  for (const { factor, margin } of STAGES) {
    stepsPerFrame *= factor;
    const origin = first * factor - factor / 2;
    first = Math.max(0, from * stepsPerFrame - margin);
    cuts.push(first - origin, Math.min(count * stepsPerFrame, to * stepsPerFrame + margin) - origin);
  }
  return [...cuts, from * stepsPerFrame - first, to * stepsPerFrame - first];
}

/** From `latent` [frames, channels] and the `cuts` for some of them to the `samples` of those. */
export async function buildVocoder(path: string): Promise<OnnxModel> {
  const g = new VocoderBuilder((await readOnnx(path)).graph);
  g.input("cuts", "int64");
  let x = g.op("LeakyRelu", [g.filter(g.toImage(g.input("latent"), CHANNELS), "/dec/conv_pre")], { alpha: SLOPE });
  for (const [stage, { factor, channels }] of STAGES.entries()) {
    const rows = g.cut(g.upsample(x, `/dec/ups.${stage}`, factor), stage);
    const start = g.scale(g.toImage(rows, channels), channels);
    const active = g.leaky(start, channels);
    const blocks = BLOCKS.map(([first, second], block) => {
      const layer = `/dec/resblocks.${stage * BLOCKS.length + block}/convs`;
      const middle = g.op("Add", [g.filter(active, `${layer}.0`, first), start]);
      return g.op("Add", [g.filter(g.leaky(middle, channels), `${layer}.1`, second), middle]);
    });
    const sum = blocks.reduce((total, block) => g.op("Add", [total, block]));
    x = g.leaky(sum, channels, stage === STAGES.length - 1 ? LAST_SLOPE : SLOPE, 1 / BLOCKS.length);
  }
  g.output("samples", g.cut(g.toSamples(x), STAGES.length));
  return g.finish();
}
