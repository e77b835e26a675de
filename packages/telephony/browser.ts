import type { WebSocket } from "ws";
import type { Line, LineEvents } from "#core";
import { lineOf, type StreamParts } from "./stream.ts";
import { twilioCodec } from "./twilio/codec.ts";
import { runOverWebSocket } from "./web-socket.ts";

/**
 * Makes a line of a web page's socket. The page writes Twilio's frames, so the agent hears, and sounds, as it does on
 * the phone. Closing the socket hangs up, and there is no fallback to dial.
 */
export function browserLine(
  socket: WebSocket,
  connect: (line: Line) => LineEvents,
  parts: Pick<StreamParts, "clock" | "onFault">,
): void {
  runOverWebSocket(socket, {
    ...parts,
    codec: twilioCodec,
    taker: { started: (stream) => connect(lineOf(stream, () => {})) },
  });
}
