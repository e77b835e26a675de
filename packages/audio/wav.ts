import { alawValue, mulawValue } from "./g711.ts";
import { checkSampleCount, toInt16 } from "./samples.ts";

export interface Recording {
  channels: Float32Array[];
  rateHz: number;
}

const PCM = 1;
const FLOAT = 3;
const ALAW = 6;
const MULAW = 7;
const EXTENSIBLE = 0xfffe;
export const WAV_HEADER_BYTES = 44;

/** By format code and bytes per sample. */
const SAMPLE_READERS: Record<string, (data: Buffer, at: number) => number> = {
  [`${PCM}/1`]: (data, at) => (data.readUInt8(at) - 128) / 2 ** 7,
  [`${PCM}/2`]: (data, at) => data.readInt16LE(at) / 2 ** 15,
  [`${PCM}/3`]: (data, at) => data.readIntLE(at, 3) / 2 ** 23,
  [`${PCM}/4`]: (data, at) => data.readInt32LE(at) / 2 ** 31,
  [`${FLOAT}/4`]: (data, at) => data.readFloatLE(at),
  [`${FLOAT}/8`]: (data, at) => data.readDoubleLE(at),
  [`${ALAW}/1`]: (data, at) => alawValue(data.readUInt8(at)),
  [`${MULAW}/1`]: (data, at) => mulawValue(data.readUInt8(at)),
};

function findChunk(file: Buffer, id: string): Buffer | undefined {
  for (let at = 12; at + 8 <= file.length; ) {
    const size = file.readUInt32LE(at + 4);
    // A recorder that writes to a pipe, or is stopped, leaves the size of the data as zero or as far too large.
    if (file.toString("latin1", at, at + 4) === id) return file.subarray(at + 8, size ? at + 8 + size : undefined);
    at += 8 + size + (size % 2);
  }
  return undefined;
}

export function decodeWav(file: Buffer): Recording {
  const format = findChunk(file, "fmt ");
  const data = findChunk(file, "data");
  if (!format || format.length < 16 || !data) throw new Error("its WAV header is cut short or damaged");
  const declared = format.readUInt16LE(0);
  const code = declared === EXTENSIBLE && format.length >= 26 ? format.readUInt16LE(24) : declared;
  const channelCount = format.readUInt16LE(2);
  const bits = format.readUInt16LE(14);
  const sampleBytes = Math.ceil(bits / 8);
  const read = SAMPLE_READERS[`${code}/${sampleBytes}`];
  if (!read) throw new Error(`its WAV encoding (format ${code}, ${bits} bits) is not PCM, float, mu-law or A-law`);
  checkSampleCount(data.length / sampleBytes);
  const frameBytes = channelCount * sampleBytes;
  const channels = Array.from({ length: channelCount }, (_, channel) => {
    const samples = new Float32Array(Math.floor(data.length / frameBytes));
    for (let i = 0; i < samples.length; i++) {
      const sample = read(data, i * frameBytes + channel * sampleBytes);
      samples[i] = Number.isFinite(sample) ? sample : 0;
    }
    return samples;
  });
  return { channels, rateHz: format.readUInt32LE(4) };
}

/** For 16-bit PCM, with `length` samples in each channel. */
export function wavHeader(channelCount: number, rateHz: number, length: number): Buffer {
  const frameBytes = 2 * channelCount;
  const header = Buffer.alloc(WAV_HEADER_BYTES);
  header.write("RIFF", 0);
  header.writeUInt32LE(WAV_HEADER_BYTES - 8 + frameBytes * length, 4);
  header.write("WAVEfmt ", 8);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(PCM, 20);
  header.writeUInt16LE(channelCount, 22);
  header.writeUInt32LE(rateHz, 24);
  header.writeUInt32LE(rateHz * frameBytes, 28);
  header.writeUInt16LE(frameBytes, 32);
  header.writeUInt16LE(16, 34);
  header.write("data", 36);
  header.writeUInt32LE(frameBytes * length, 40);
  return header;
}

/** What follows that header. Shorter channels end in silence. */
export function wavData(channels: readonly Float32Array[]): Buffer {
  const pcm = new Int16Array(channels.length * Math.max(...channels.map((samples) => samples.length)));
  for (const [channel, samples] of channels.entries()) {
    for (let i = 0; i < samples.length; i++) pcm[i * channels.length + channel] = toInt16(samples[i] ?? 0);
  }
  return Buffer.from(pcm.buffer);
}

export function encodeWav({ channels, rateHz }: Recording): Buffer {
  const data = wavData(channels);
  return Buffer.concat([wavHeader(channels.length, rateHz, data.length / 2 / channels.length), data]);
}
