import { z } from "zod";
import { concat } from "#audio";
import { type Cancel, SAMPLES_PER_MS } from "#core";
import { dtmfFrame, frameReader, markFrame, payload, payloadOf, stopFrame } from "../json-frames.ts";
import type { Codec } from "../stream.ts";
import { inOrder } from "./in-order.ts";

/** Telnyx takes from 20 ms to 30 s in one message. */
const MIN_SAMPLES = 20 * SAMPLES_PER_MS;
const MAX_SAMPLES = 30_000 * SAMPLES_PER_MS;
/** How long a piece that is too short waits for more, before silence fills it out. */
const SHORT_WAIT_MS = 100;

const format = z.object({ encoding: z.literal("PCMU"), sample_rate: z.literal(8000), channels: z.literal(1) });

const readFrame = frameReader([
  z.object({ event: z.literal("start"), start: z.object({ call_control_id: z.string(), media_format: format }) }),
  z.object({ event: z.literal("media"), media: z.object({ chunk: z.coerce.number().int(), payload }) }),
  z.object({ event: z.literal("error"), payload: z.object({ code: z.number(), title: z.string() }) }),
  dtmfFrame,
  markFrame,
  stopFrame,
]);

export const telnyxCodec: Codec = ({ write, emit, clock }) => {
  const send = (event: string, fields?: object) => write(JSON.stringify({ event, ...fields }));
  const hear = inOrder<Float32Array>((samples) => emit({ type: "audio", samples }));
  let short: Float32Array = new Float32Array();
  let cancelWait: Cancel | undefined;

  function sendAudio(samples: Float32Array): void {
    cancelWait?.();
    short = short.length > 0 ? concat([short, samples]) : samples;
    for (; short.length >= MIN_SAMPLES; short = short.subarray(MAX_SAMPLES)) {
      send("media", { media: { payload: payloadOf(short.subarray(0, MAX_SAMPLES)) } });
    }
    if (short.length === 0) return;
    cancelWait = clock.after(SHORT_WAIT_MS, () => sendAudio(new Float32Array(MIN_SAMPLES - short.length)));
  }

  return {
    send: sendAudio,
    mark: (name) => send("mark", { mark: { name } }),
    clear() {
      cancelWait?.();
      short = new Float32Array();
      send("clear");
    },
    stop: () => cancelWait?.(),
    read(message) {
      const frame = readFrame(message);
      if (frame?.event === "start") emit({ type: "start", id: frame.start.call_control_id });
      else if (frame?.event === "media") hear(frame.media.chunk, frame.media.payload);
      else if (frame?.event === "dtmf") emit({ type: "key", key: frame.dtmf.digit });
      else if (frame?.event === "mark") emit({ type: "mark", name: frame.mark.name });
      else if (frame?.event === "stop") emit({ type: "stop" });
      else if (frame) throw new Error(`Telnyx reports error ${frame.payload.code}, ${frame.payload.title}`);
    },
  };
};
