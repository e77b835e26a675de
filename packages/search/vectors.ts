/** Of MiniLM's vectors. */
export const WIDTH = 384;

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/** The unit vector along their sum. */
export function directionOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(WIDTH);
  for (const vector of vectors) for (let i = 0; i < WIDTH; i++) sum[i] = (sum[i] ?? 0) + (vector[i] ?? 0);
  const length = Math.sqrt(dot(sum, sum));
  for (let i = 0; i < WIDTH; i++) sum[i] = (sum[i] ?? 0) / length;
  return sum;
}
