import { toInt16 } from "#audio";
import { KEY } from "../json-frames.ts";
import type { Codec, Frame } from "../stream.ts";
import { paced } from "./paced.ts";

const HEADER_BYTES = 3;
const [HANG_UP, ID, DIGIT, AUDIO, LAST_AUDIO_RATE, ERROR] = [0x00, 0x01, 0x03, 0x10, 0x18, 0xff];
const ID_BYTES = 16;
/** One second. Asterisk sends 20 ms at a time. */
const MAX_PAYLOAD_BYTES = 16_000;

export const HANG_UP_MESSAGE = Buffer.from([HANG_UP, 0, 0]);

function audioMessage(samples: Float32Array): Buffer {
  const message = Buffer.alloc(HEADER_BYTES + 2 * samples.length, AUDIO);
  message.writeUInt16BE(2 * samples.length, 1);
  for (const [index, sample] of samples.entries()) message.writeInt16LE(toInt16(sample), HEADER_BYTES + 2 * index);
  return message;
}

function frameOf(type: number, payload: Buffer): Frame | undefined {
  if (type === HANG_UP) return { type: "stop" };
  if (type === ERROR) throw new Error(`Asterisk reports error 0x${payload.toString("hex").slice(0, 8) || "00"}`);
  if (type === ID) {
    if (payload.length !== ID_BYTES) throw new Error(`its UUID has ${payload.length} bytes`);
    return { type: "start", id: payload.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") };
  }
  if (type === DIGIT) {
    if (!KEY.test(payload.toString())) throw new Error("its digit is not a key");
    return { type: "key", key: payload.toString() };
  }
  if (type > AUDIO && type <= LAST_AUDIO_RATE) throw new Error("its audio is not 8 kHz. Dial with the option c(slin)");
  if (type !== AUDIO) return undefined;
  if (payload.length % 2 !== 0) throw new Error("its audio ends in half a sample");
  const samples = Float32Array.from({ length: payload.length / 2 }, (_, at) => payload.readInt16LE(2 * at) / 2 ** 15);
  return { type: "audio", samples };
}

/** Each message is a type byte, a length and a payload. TCP may split or join them anywhere. */
export const audioSocketCodec: Codec = ({ write, emit, clock }) => {
  let unread: Buffer = Buffer.alloc(0);
  return {
    ...paced(clock, { play: (frame) => write(audioMessage(frame)), marked: (name) => emit({ type: "mark", name }) }),
    read(data) {
      unread = Buffer.concat([unread, data]);
      while (unread.length >= HEADER_BYTES) {
        const length = unread.readUInt16BE(1);
        if (length > MAX_PAYLOAD_BYTES) throw new Error(`it has ${length} bytes, and ${MAX_PAYLOAD_BYTES} is the most`);
        const end = HEADER_BYTES + length;
        if (unread.length < end) return;
        const frame = frameOf(unread.readUInt8(0), unread.subarray(HEADER_BYTES, end));
        unread = unread.subarray(end);
        if (frame) emit(frame);
      }
    },
  };
};
