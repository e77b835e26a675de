import { type Clock, causeOf, type Line, type LineEvents } from "#core";
import { frameMeter } from "./limits.ts";

const START_LIMIT_MS = 5000;

/** What any carrier's stream can say. `id` is the carrier's name for the call. */
export type Frame =
  | { type: "start"; id: string }
  | { type: "audio"; samples: Float32Array }
  | { type: "key"; key: string }
  | { type: "mark"; name: string }
  | { type: "stop" };

export type Outlet = Pick<Line, "send" | "mark" | "clear">;

/** A carrier's frame format, for one stream. */
export type Codec = (io: {
  write(data: string | Uint8Array): void;
  emit(frame: Frame): void;
  clock: Clock;
}) => Outlet & {
  /** It throws on a malformed message. */
  read(data: Buffer): void;
  /** Ends its timers. */
  stop?(): void;
};

export interface Stream extends Outlet {
  isOpen(): boolean;
  close(): void;
}

/** Whoever waits for a stream. */
export interface StreamTaker {
  /** It throws if the stream belongs to another call. */
  started(stream: Stream, id: string): LineEvents;
  /** The stream ended without having started. */
  failed?(): void;
}

export interface StreamParts {
  codec: Codec;
  taker: StreamTaker;
  clock: Clock;
  socket: { write(data: string | Uint8Array): void; close(fault?: string): void };
  onFault(cause: string): void;
}

/** Keeps one socket to the order that all carriers share: a start, then media, then one end. */
export function runStream({ codec, taker, clock, socket, onFault }: StreamParts) {
  let events: LineEvents | undefined;
  let over = false;
  const meter = frameMeter(clock);
  const format = codec({ write: (data) => over || socket.write(data), emit, clock });
  const cancelStartLimit = clock.after(START_LIMIT_MS, () => end(`No "start" frame came within ${START_LIMIT_MS} ms.`));

  function end(fault?: string): void {
    if (over) return;
    over = true;
    cancelStartLimit();
    format.stop?.();
    if (fault !== undefined) onFault(fault);
    if (events) events.closed(fault);
    else taker.failed?.();
    socket.close(fault);
  }

  function emit(frame: Frame): void {
    if (over) return;
    meter(frame);
    if (frame.type === "start") {
      if (events) throw new Error("the stream has already started");
      cancelStartLimit();
      const { send, mark, clear } = format;
      events = taker.started({ send, mark, clear, isOpen: () => !over, close: () => end() }, frame.id);
    } else if (frame.type === "stop") end();
    else if (!events) throw new Error(`"${frame.type}" came before "start"`);
    else if (frame.type === "audio") events.audio(frame.samples);
    else if (frame.type === "key") events.key(frame.key);
    else events.marked(frame.name);
  }

  function receive(data: Buffer): void {
    try {
      if (!over) format.read(data);
    } catch (error) {
      end(`Bad frame: ${causeOf(error)}.`);
    }
  }

  return { receive, end };
}

/** The line of a call that has one stream for life. `end` tells the carrier what is to become of the call. */
export function lineOf({ send, mark, clear, isOpen, close }: Stream, end: (toFallback: boolean) => unknown): Line {
  return {
    send,
    mark,
    clear,
    async hangUp({ fallback }) {
      // A caller whose stream broke may still be there, on the way to the fallback.
      if (fallback || isOpen()) await end(fallback);
      close();
    },
  };
}
