import { expect, test } from "vitest";
import { decodeMulaw } from "#audio";
import { realClock } from "#core";
import { twilioCodec } from "../../packages/telephony/twilio/codec.ts";

const mulaw = Buffer.from(Array.from({ length: 160 }, (_, i) => 255 - i));
const media = (payload: string) => ({
  event: "media",
  sequenceNumber: "3",
  media: { track: "inbound", chunk: "1", timestamp: "5", payload },
  streamSid: "MZ1",
});

function read(text: string) {
  const frames = [];
  twilioCodec({ write() {}, emit: (frame) => frames.push(frame), clock: realClock() }).read(Buffer.from(text));
  return frames;
}

test("audio is the same whether or not it is written as Twilio usually writes it", () => {
  const frame = media(mulaw.toString("base64"));
  const usual = JSON.stringify(frame);
  for (const text of [usual, JSON.stringify(frame, null, 1), usual.replaceAll("/", "\\/")])
    expect(read(text)).toEqual([{ type: "audio", samples: decodeMulaw(mulaw) }]);
});

test("a frame that only looks usual is refused", () => {
  const payload = mulaw.toString("base64");
  expect(() => read(JSON.stringify(media(`!${payload.slice(1)}`)))).toThrow("media.payload");
  expect(() => read(`${JSON.stringify(media(payload))}}`)).toThrow("not JSON");
});
