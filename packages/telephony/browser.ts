import type { WebSocket } from "ws";
import { z } from "zod";
import type { Line, LineEvents } from "#core";
import { dtmfFrame, frameReader, markFrame, payload, payloadOf } from "./json-frames.ts";
import { type Codec, lineOf, type StreamParts } from "./stream.ts";
import { runOverWebSocket } from "./web-socket.ts";

const readFrame = frameReader([
  z.object({ event: z.literal("start") }),
  z.object({ event: z.literal("media"), media: z.object({ payload }) }),
  dtmfFrame,
  markFrame,
]);

/** The audio is 8 kHz mu-law, so the agent hears, and sounds, as it does on the phone. */
const browserCodec: Codec = ({ write, emit }) => {
  const send = (event: string, fields?: object) => write(JSON.stringify({ event, ...fields }));
  return {
    send: (samples) => send("media", { media: { payload: payloadOf(samples) } }),
    mark: (name) => send("mark", { mark: { name } }),
    clear: () => send("clear"),
    read(message) {
      const frame = readFrame(message);
      if (frame?.event === "start") emit({ type: "start", id: "" });
      else if (frame?.event === "media") emit({ type: "audio", samples: frame.media.payload });
      else if (frame?.event === "dtmf") emit({ type: "key", key: frame.dtmf.digit });
      else if (frame?.event === "mark") emit({ type: "mark", name: frame.mark.name });
    },
  };
};

/** Makes a line of a web page's socket. Closing the socket hangs up, and there is no fallback to dial. */
export function browserLine(
  socket: WebSocket,
  connect: (line: Line) => LineEvents,
  parts: Pick<StreamParts, "clock" | "onFault">,
): void {
  runOverWebSocket(socket, {
    ...parts,
    codec: browserCodec,
    taker: { started: (stream) => connect(lineOf(stream, () => {})) },
  });
}
