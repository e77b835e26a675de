import { applyLayer, type Head, rectified, softmax } from "#perception";
import { seeded } from "#simulator";

export interface Example {
  features: ArrayLike<number>;
  label: string;
  weight?: number;
}

export interface FitOptions {
  /** The width of a hidden layer. Without one, the head is a logistic regression. */
  hidden?: number;
  /** The penalty on the squared weights of standardised features. */
  decay?: number;
  steps?: number;
  batch?: number;
  rate?: number;
  seed?: number;
}

type Rows = Float32Array[];

const at = (values: ArrayLike<number>, index: number) => values[index] ?? 0;
const zerosLike = (layers: Rows[]) => layers.map((rows) => rows.map((row) => new Float32Array(row.length)));

function scalesOf(examples: readonly Example[]): { mean: number; deviation: number }[] {
  return Array.from(examples[0]?.features ?? [], (_, i) => {
    const mean = examples.reduce((sum, { features }) => sum + at(features, i), 0) / examples.length;
    const variance = examples.reduce((sum, { features }) => sum + (at(features, i) - mean) ** 2, 0) / examples.length;
    return { mean, deviation: Math.sqrt(variance) || 1 };
  });
}

/** Adds one example's gradient of the cross-entropy. */
function backpropagate(layers: Rows[], gradients: Rows[], features: Float32Array, target: number, weight: number) {
  const inputs: ArrayLike<number>[] = [features];
  for (const layer of layers.slice(0, -1)) inputs.push(rectified(applyLayer(layer, inputs.at(-1) ?? [])));
  const scores = applyLayer(layers.at(-1) ?? [], inputs.at(-1) ?? []);
  let errors = softmax(scores).map((probability, label) => weight * (probability - Number(label === target)));
  for (const [index, input] of [...inputs.entries()].reverse()) {
    for (const [output, row] of (gradients[index] ?? []).entries()) {
      const error = at(errors, output);
      if (error === 0) continue;
      for (let i = 0; i < input.length; i++) row[i] = at(row, i) + error * at(input, i);
      row[input.length] = at(row, input.length) + error;
    }
    if (index === 0) break;
    const through = (i: number) => (layers[index] ?? []).reduce((sum, row, j) => sum + at(row, i) * at(errors, j), 0);
    errors = Array.from(input, (value, i) => (value > 0 ? through(i) : 0));
  }
}

/** Trains a head with Adam. The same examples and options give the same weights. */
export function fit(examples: readonly Example[], options: FitOptions = {}): Head {
  const { hidden, decay = 0.01, steps = 2000, batch = 64, rate = 0.01, seed = 1 } = options;
  const random = seeded(seed);
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  const scales = scalesOf(examples);
  const rows = examples.map(({ features, label, weight = 1 }) => ({
    features: Float32Array.from(scales, ({ mean, deviation }, i) => (at(features, i) - mean) / deviation),
    target: labels.indexOf(label),
    weight,
  }));
  const widths = hidden ? [scales.length, hidden, labels.length] : [scales.length, labels.length];
  const layers = widths.slice(1).map((outputs, index) => {
    const draw = () => (hidden ? (random() * 2 - 1) / Math.sqrt(at(widths, index)) : 0);
    return Array.from({ length: outputs }, () => Float32Array.from({ length: at(widths, index) + 1 }, draw));
  });

  const [means, squares] = [zerosLike(layers).flat(), zerosLike(layers).flat()];
  for (let step = 1; step <= steps; step++) {
    const gradients = zerosLike(layers);
    for (let count = 0; count < batch; count++) {
      const row = rows[Math.floor(random() * rows.length)];
      if (row) backpropagate(layers, gradients, row.features, row.target, row.weight / batch);
    }
    const size = (rate * (1 - step / steps) * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);
    const flat = gradients.flat();
    for (const [index, row] of layers.flat().entries()) {
      const [gradient = row, mean = row, square = row] = [flat[index], means[index], squares[index]];
      for (let i = 0; i < row.length; i++) {
        const slope = at(gradient, i) + (i < row.length - 1 ? decay * at(row, i) : 0);
        mean[i] = 0.9 * at(mean, i) + 0.1 * slope;
        square[i] = 0.999 * at(square, i) + 0.001 * slope ** 2;
        row[i] = at(row, i) - (size * at(mean, i)) / (Math.sqrt(at(square, i)) + 1e-8);
      }
    }
  }

  // The standardisation is folded into the first layer, so that a head takes features as they are.
  const folded = (row: Float32Array) => [
    ...scales.map(({ deviation }, i) => at(row, i) / deviation),
    scales.reduce((bias, { mean, deviation }, i) => bias - (at(row, i) * mean) / deviation, at(row, scales.length)),
  ];
  const stored = (row: Iterable<number>) => Array.from(row, (weight) => Number(weight.toPrecision(5)));
  return { labels, layers: layers.map((layer, index) => layer.map((row) => stored(index === 0 ? folded(row) : row))) };
}
