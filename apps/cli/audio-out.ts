import { mkdir } from "node:fs/promises";
import { dirname, join, parse, resolve } from "node:path";
import { writeWav } from "#audio";
import { LINE_RATE_HZ } from "#core";

/** Saves calls where `--out` says: in one WAV file, or in a folder, each named after its source. */
export async function audioOut(out: string | undefined, sources: readonly string[]) {
  if (!out) return async () => {};
  const isOneFile = out.toLowerCase().endsWith(".wav");
  if (isOneFile && sources.length > 1)
    throw new Error(`--out names one file, and there are ${sources.length} calls. Name a folder, or run one.`);
  const fileOf = (source: string) => (isOneFile ? out : join(out, `${parse(source).name}.wav`));
  const taken = new Set(sources.map((source) => resolve(source)));
  const lost = sources.map(fileOf).find((file) => taken.has(resolve(file)));
  if (lost) throw new Error(`--out would overwrite the recording ${lost}. Name another place.`);
  await mkdir(isOneFile ? dirname(out) : out, { recursive: true });
  return (source: string, recording: readonly Float32Array[]) => writeWav(fileOf(source), recording, LINE_RATE_HZ);
}
