import type { Transfer } from "./carrier-port.ts";
import type { CallEvent, Fault, KeyTone, Perceived, Proposal, Sound, ToolRequest, ToolResult } from "./events.ts";
import type { Context } from "./speech-ports.ts";
import type { View } from "./view.ts";

/** The agent's end of a phone line. */
export interface Line {
  send(samples: Float32Array): void;
  /** The name comes back once everything sent before it has played. */
  mark(name: string): void;
  /** Drops what was sent and has not played. */
  clear(): void;
  /**
   * Presses keys (0-9, * and #; w waits half a second), and resolves once audio flows again. The stream may be reopened
   * meanwhile: audio in the gap is lost, and marks that were pending never return. Not every carrier can.
   */
  press?(keys: string): Promise<void>;
  /** After `connected` the line is no longer ours. After `unanswered` it is back as it was. Not every carrier can. */
  transfer?(transfer: Transfer): Promise<"connected" | "unanswered">;
  hangUp(options: { fallback: boolean }): Promise<void>;
}

/** What a line reports. */
export interface LineEvents {
  audio(samples: Float32Array): void;
  key(key: string): void;
  marked(name: string): void;
  /** `fault` names the cause when the line broke, as opposed to the caller leaving. */
  closed(fault?: string): void;
}

export interface IncomingCall {
  /** The carrier's own id for the call. */
  carrierId: string;
  from: string;
  to: string;
  vars: Record<string, string>;
  /** For a call that we placed and that has now been answered. */
  attemptId?: string;
}

export interface Answer {
  /** A person's number, for when the agent cannot go on. */
  fallback: string | undefined;
  /** Absent when the agent cannot take the call at present. */
  connect?: (line: Line) => LineEvents;
}

/** Where a carrier sends a call. No answer means that no agent has that number. */
export type Switchboard = (call: IncomingCall) => Promise<Answer | undefined>;

/** One call's perception. */
export interface Listener {
  hear(samples: Float32Array): void;
  steer(context: Context): void;
  /** Told of the agent's own voice as it goes on the line, so that its echo can be ignored. */
  ownVoice?: Pick<Line, "send" | "clear">;
  /** How much of the audio that it was given it has yet to listen to. */
  backlogMs?(): number;
  /** No more audio is coming for now, so end any open turn. */
  flush(): void;
  close(): void;
}

export type Percept = Perceived | Sound | KeyTone | Fault;

export type Perception = (emit: (event: Percept) => void) => Listener;

export interface Thinker {
  /** One round. After a round that requests tools, the thinker is called again with their results in the view. */
  respond(view: View, signal: AbortSignal): AsyncIterable<Proposal>;
}

export interface Toolbox {
  run(
    request: ToolRequest,
    context: { idempotencyKey: string; verified: boolean; signal: AbortSignal },
  ): Promise<ToolResult>;
}

/** Where a call's log is kept. */
export interface LogSink {
  append(event: CallEvent): void;
  /** Resolves once everything appended is stored. */
  flush(): Promise<void>;
}
