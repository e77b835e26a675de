/** Numbers from 0 up to 1, the same for the same seed (a Lehmer generator). */
export function seeded(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = ((Math.abs(seed) * 2_654_435_761) % (modulus - 1)) + 1;
  return () => {
    state = (state * 48_271) % modulus;
    return (state - 1) / (modulus - 1);
  };
}
