import { toInt16 } from "./samples.ts";

const MULAW_BIAS = 0x84;
const MULAW_CLIP = 32635;

const MULAW_VALUES = Float32Array.from({ length: 256 }, (_, byte) => {
  const code = ~byte;
  const magnitude = ((((code & 0x0f) << 3) + MULAW_BIAS) << ((code >> 4) & 7)) - MULAW_BIAS;
  return (code & 0x80 ? 0 - magnitude : magnitude) / 32768;
});

const ALAW_VALUES = Float32Array.from({ length: 256 }, (_, byte) => {
  const code = byte ^ 0x55;
  const segment = (code >> 4) & 7;
  const step = ((code & 0x0f) << 4) + 8;
  const magnitude = segment === 0 ? step : (step + 0x100) << (segment - 1);
  return (code & 0x80 ? magnitude : -magnitude) / 32768;
});

export function encodeMulaw(samples: Float32Array): Uint8Array {
  const bytes = new Uint8Array(samples.length);
  for (let i = 0; i < samples.length; i++) {
    const value = toInt16(samples[i] ?? 0);
    const biased = Math.min(Math.abs(value), MULAW_CLIP) + MULAW_BIAS;
    const segment = 24 - Math.clz32(biased);
    bytes[i] = ~((value < 0 ? 0x80 : 0) | (segment << 4) | ((biased >> (segment + 3)) & 0x0f));
  }
  return bytes;
}

export function mulawValue(byte: number): number {
  return MULAW_VALUES[byte] ?? 0;
}

export function alawValue(byte: number): number {
  return ALAW_VALUES[byte] ?? 0;
}

export function decodeMulaw(bytes: Uint8Array): Float32Array {
  return decodeMulawInto(new Float32Array(bytes.length), bytes);
}

export function decodeMulawInto(samples: Float32Array, bytes: Uint8Array): Float32Array {
  for (let i = 0; i < bytes.length; i++) samples[i] = mulawValue(bytes[i] ?? 0);
  return samples;
}
