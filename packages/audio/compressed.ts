import { checkSampleCount, concat } from "./samples.ts";
import type { Recording } from "./wav.ts";

const BLOCK_BYTES = 1 << 16;

interface Block {
  channelData: Float32Array[];
  samplesDecoded: number;
  sampleRate: number;
}

interface Decoder {
  ready: Promise<void>;
  decode(bytes: Uint8Array): Block | Promise<Block>;
  flush?(): Promise<Block>;
  free(): void;
}

async function decodeBlocks(decoder: Decoder, file: Buffer): Promise<Recording> {
  await decoder.ready;
  try {
    const blocks: Block[] = [];
    let sampleCount = 0;
    for (let at = 0; at < file.length; at += BLOCK_BYTES) {
      const block = await decoder.decode(file.subarray(at, at + BLOCK_BYTES));
      blocks.push(block);
      sampleCount += block.samplesDecoded * block.channelData.length;
      checkSampleCount(sampleCount);
    }
    if (decoder.flush) blocks.push(await decoder.flush());
    const sounding = blocks.filter((block) => block.samplesDecoded > 0);
    const [first] = sounding;
    if (!first) throw new Error("it is damaged, or holds no sound");
    const channels = first.channelData.map((_, channel) =>
      concat(sounding.map((block) => block.channelData[channel] ?? new Float32Array(block.samplesDecoded))),
    );
    return { channels, rateHz: first.sampleRate };
  } finally {
    decoder.free();
  }
}

export async function decodeFlac(file: Buffer): Promise<Recording> {
  const { FLACDecoder } = await import("@wasm-audio-decoders/flac");
  return decodeBlocks(new FLACDecoder(), file);
}

export async function decodeMp3(file: Buffer): Promise<Recording> {
  const { MPEGDecoder } = await import("mpg123-decoder");
  const { channels, rateHz } = await decodeBlocks(new MPEGDecoder(), file);
  // The decoder gives two channels even for a mono file.
  const [left, right] = channels;
  const mono = left?.every((sample, i) => sample === right?.[i]);
  return { channels: mono ? channels.slice(0, 1) : channels, rateHz };
}
