import { resample } from "#audio";
import { LINE_RATE_HZ } from "#core";
import { type Floats, quantise } from "#inference";
import { type TransformerBuilder, WIDTH } from "./moonshine-graphs.ts";
import type { Weight } from "./moonshine-weights.ts";

/*
 * The three convolutions that turn samples into frames, as matrix products over windows of rows. That lets the
 * largest run in 8-bit integers.
 */

const MODEL_RATE_HZ = 16_000;
/** The first convolution's stride, in samples at the line's rate. */
const BLOCK = 32;
/** The first one's filters span two blocks, and resampling reaches into one more on either side. */
const FIRST = { size: 4, stride: 1 };
const SECOND = { size: 7, stride: 3 };
const THIRD = { size: 3, stride: 2 };
export const SAMPLES_PER_FRAME = BLOCK * SECOND.stride * THIRD.stride;
/** The model mishears the last word of a clip that stops dead. */
const CLOSING_SILENCE = 0.25 * LINE_RATE_HZ;

/** The encoder's input, from samples at the line's rate. */
export function inBlocks(samples: Float32Array): Floats {
  const blocks = Math.floor((samples.length + CLOSING_SILENCE) / BLOCK) + 2;
  const data = new Float32Array(blocks * BLOCK);
  data.set(samples, BLOCK);
  return { data, dims: [1, blocks, BLOCK] };
}

/** Resampling is linear, so it becomes part of the filters: a row is their response to one sample of the line. */
function atLineRate({ values, dims: [, , taps = 0] }: Weight): Float32Array {
  const size = FIRST.size * BLOCK;
  const rows = new Float32Array(size * WIDTH);
  for (let sample = 0; sample < size; sample++) {
    const impulse = new Float32Array(size).with(sample, 1);
    const spread = resample(impulse, LINE_RATE_HZ, MODEL_RATE_HZ).subarray((BLOCK * MODEL_RATE_HZ) / LINE_RATE_HZ);
    for (let filter = 0; filter < WIDTH; filter++) {
      const weights = values.subarray(filter * taps, (filter + 1) * taps);
      rows[sample * WIDTH + filter] = weights.reduce((sum, weight, tap) => sum + weight * (spread[tap] ?? 0), 0);
    }
  }
  return rows;
}

/** Each row of the result is `size` neighbouring rows of `x` [1, rows, width], end to end. */
function windows(g: TransformerBuilder, x: string, { size, stride }: typeof FIRST): string {
  const scalar = (value: number) => g.constant(BigInt64Array.of(BigInt(value)), []);
  const rows = g.op("Gather", [g.op("Shape", [x]), scalar(1)]);
  const starts = g.op("Range", [scalar(0), g.op("Sub", [rows, scalar(size - 1)]), scalar(stride)]);
  const picks = g.op("Add", [g.op("Unsqueeze", [starts, g.indices(1)]), g.indices(...Array(size).keys())]);
  return g.op("Reshape", [g.op("Gather", [x, picks], { axis: 1 }), g.indices(0, 0, -1)]);
}

/** A convolution's weights [outputs, inputs, taps] as a matrix that takes windows. */
function forWindows({ values, dims: [outputs = 0, inputs = 0, taps = 0] }: Weight): Weight {
  const matrix = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const row = (i % taps) * inputs + (Math.floor(i / taps) % inputs);
    matrix[row * outputs + Math.floor(i / (inputs * taps))] = values[i] ?? 0;
  }
  return { values: matrix, dims: [taps * inputs, outputs] };
}

/** From blocks of samples to [1, frames, width]. */
export function convolve(g: TransformerBuilder, blocks: string): string {
  const filters = g.constant(atLineRate(g.weights.floats("/conv1/Conv")), [FIRST.size * BLOCK, WIDTH]);
  let x = g.op("Tanh", [g.op("MatMul", [windows(g, blocks, FIRST), filters])]);
  x = g.op("Reshape", [x, g.indices(1, 1, -1)]);
  x = g.op("InstanceNormalization", [x, g.constant(Float32Array.of(1)), g.constant(Float32Array.of(0))]);
  x = g.op("Reshape", [x, g.indices(1, -1, WIDTH)]);
  // The gains even out the channels, so they stay on this side of the rounding. The offsets go into the next bias.
  x = g.op("Mul", [x, g.constant(g.weights.floats("/groupnorm/Mul").values)]);

  const second = forWindows(g.weights.floats("/conv2/Conv"));
  const offsets = g.weights.floats("/groupnorm/Add").values;
  const bias = g.weights.floats("/conv2/Conv", 1).values;
  for (let i = 0; i < second.values.length; i++) {
    const shift = (second.values[i] ?? 0) * (offsets[Math.floor(i / bias.length) % WIDTH] ?? 0);
    bias[i % bias.length] = (bias[i % bias.length] ?? 0) + shift;
  }
  x = g.multiply(windows(g, x, SECOND), quantise(second.values, second.dims));
  x = g.op("contrib.BiasGelu", [x, g.constant(bias)]);

  // In 8 bits this one would nearly double the error of the whole encoder.
  const third = forWindows(g.weights.floats("/conv3/Conv"));
  x = g.op("MatMul", [windows(g, x, THIRD), g.constant(third.values, third.dims)]);
  return g.op("contrib.BiasGelu", [x, g.weight("/conv3/Conv", 1)]);
}
