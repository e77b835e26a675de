import type { WebSocket } from "ws";
import { limitWebSocket } from "./limits.ts";
import { runStream, type StreamParts } from "./stream.ts";

const POLICY_VIOLATION = 1008;
/** A close frame has room for 123 bytes of reason. */
const MAX_REASON_LENGTH = 120;

/** Runs a stream whose frames are a WebSocket's text messages. */
export function runOverWebSocket(socket: WebSocket, parts: Omit<StreamParts, "socket">): void {
  const stream = runStream({
    ...parts,
    socket: {
      write: (data) => socket.send(data),
      close: (fault) =>
        socket.close(fault ? POLICY_VIOLATION : undefined, fault?.replace(/[^ -~]/g, "?").slice(0, MAX_REASON_LENGTH)),
    },
  });
  limitWebSocket(socket, parts.clock, stream.end);
  socket.on("message", (data: Buffer, isBinary) =>
    isBinary ? stream.end("Bad frame: it is binary, not text.") : stream.receive(data),
  );
  socket.on("error", (error) => stream.end(`The stream broke: ${error.message}.`));
  socket.on("close", () => stream.end());
}
