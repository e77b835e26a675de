export { readAudio, writeWav } from "./files.ts";
export { decodeMulaw, decodeMulawInto, encodeMulaw } from "./g711.ts";
export { Resampler, type ResamplerState, resample } from "./resampler.ts";
export { concat, levelDb, toInt16 } from "./samples.ts";
export { Slab } from "./slab.ts";
export { WAV_HEADER_BYTES, wavData, wavHeader } from "./wav.ts";
