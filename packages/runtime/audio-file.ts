import { readAudio } from "#audio";
import { LINE_RATE_HZ } from "#core";

/** One channel of an audio file, at the line's rate. */
export async function readChannel(file: string, channel: number): Promise<Float32Array> {
  const channels = await readAudio(file, LINE_RATE_HZ);
  const samples = channels[channel];
  if (!samples) throw new Error(`${file} has no channel ${channel}. It has ${channels.length}, counted from 0.`);
  return samples;
}
