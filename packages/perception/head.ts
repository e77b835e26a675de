/** One row of weights for each output, with the bias last. */
export type Layer = number[][];

/** A small trained classifier, as it is stored in models/. Layers before the last are rectified. */
export interface Head {
  labels: string[];
  layers: Layer[];
}

export function applyLayer(layer: readonly ArrayLike<number>[], input: ArrayLike<number>): number[] {
  return layer.map((row) => {
    let sum = row[input.length] ?? 0;
    for (let i = 0; i < input.length; i++) sum += (row[i] ?? 0) * (input[i] ?? 0);
    return sum;
  });
}

export const rectified = (values: number[]) => values.map((value) => Math.max(0, value));

export function softmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** Arrays from JSON hold their numbers in several ways, and a loop that meets more than one boxes every product. */
const typedLayers = new WeakMap<Layer[], Float64Array[][]>();

function typed(layers: Layer[]): Float64Array[][] {
  const known = typedLayers.get(layers) ?? layers.map((layer) => layer.map((row) => new Float64Array(row)));
  typedLayers.set(layers, known);
  return known;
}

/** The probability of each label, in the order of `labels`. */
export function classify({ layers }: Head, features: ArrayLike<number>): number[] {
  const expected = (layers[0]?.[0]?.length ?? 0) - 1;
  if (features.length !== expected) throw new RangeError(`A head takes ${expected} features, not ${features.length}.`);
  const scores = typed(layers).reduce<number[]>(
    (values, layer, index) => applyLayer(layer, new Float64Array(index === 0 ? features : rectified(values))),
    [],
  );
  return softmax(scores);
}
