/** Of MiniLM's vectors. */
export const WIDTH = 384;

/** Four sums at once, since one would wait on its own last addition. A search spends most of its time here. */
export function dot(a: Float32Array, b: Float32Array): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = 0; i < a.length; i += 4) {
    first += (a[i] ?? 0) * (b[i] ?? 0);
    second += (a[i + 1] ?? 0) * (b[i + 1] ?? 0);
    third += (a[i + 2] ?? 0) * (b[i + 2] ?? 0);
    fourth += (a[i + 3] ?? 0) * (b[i + 3] ?? 0);
  }
  return first + second + third + fourth;
}

/** The unit vector along their sum. */
export function directionOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(WIDTH);
  for (const vector of vectors) for (let i = 0; i < WIDTH; i++) sum[i] = (sum[i] ?? 0) + (vector[i] ?? 0);
  const length = Math.sqrt(dot(sum, sum));
  for (let i = 0; i < WIDTH; i++) sum[i] = (sum[i] ?? 0) / length;
  return sum;
}
