import { z } from "zod";
import { dtmfFrame, frameReader, markFrame, payload, payloadOf, samplesOf, stopFrame } from "../json-frames.ts";
import type { Codec } from "../stream.ts";

const mediaFormat = z.object({
  encoding: z.literal("audio/x-mulaw"),
  sampleRate: z.literal(8000),
  channels: z.literal(1),
});

const readFrame = frameReader([
  z.object({ event: z.literal("start"), start: z.object({ callSid: z.string(), streamSid: z.string(), mediaFormat }) }),
  z.object({ event: z.literal("media"), media: z.object({ payload }) }),
  dtmfFrame,
  markFrame,
  stopFrame,
]);

/** Audio as Twilio writes it, which is nearly every message, is read at a third of the cost without parsing it. */
const USUAL_MEDIA =
  /^\{"event":"media","sequenceNumber":"\d+","media":\{"track":"inbound","chunk":"\d+","timestamp":"\d+","payload":"([A-Za-z\d+/]{214})=="\},"streamSid":"\w+"\}$/;

export const twilioCodec: Codec = ({ write, emit }) => {
  let streamSid: string | undefined;
  const send = (event: string, fields?: object) => write(JSON.stringify({ event, streamSid, ...fields }));
  return {
    send: (samples) => send("media", { media: { payload: payloadOf(samples) } }),
    mark: (name) => send("mark", { mark: { name } }),
    clear: () => send("clear"),
    read(message) {
      const usual = USUAL_MEDIA.exec(message.toString("latin1"))?.[1];
      if (usual) return emit({ type: "audio", samples: samplesOf(usual) });
      const frame = readFrame(message);
      if (frame?.event === "start") {
        streamSid ??= frame.start.streamSid;
        emit({ type: "start", id: frame.start.callSid });
      } else if (frame?.event === "media") emit({ type: "audio", samples: frame.media.payload });
      else if (frame?.event === "dtmf") emit({ type: "key", key: frame.dtmf.digit });
      else if (frame?.event === "mark") emit({ type: "mark", name: frame.mark.name });
      else if (frame?.event === "stop") emit({ type: "stop" });
    },
  };
};
