import type { Agent } from "#agent";
import type { Call, CallEvent, Clock, Line, LineEvents, LogSink } from "#core";
import { endingOf } from "#learning";
import type { CallKeeper, Store } from "#store";
import { Recorder } from "./recorder.ts";

export interface Keeping extends Pick<CallKeeper, "serverId" | "taskId"> {
  callId: string;
  agent: Pick<Agent, "recording">;
  clock: Clock;
  store?: Store;
  /** Records with no notice, and whatever the agent's settings: the far end is a simulation, or has asked for it. */
  consented?: boolean;
  onError?(error: unknown): void;
  /** It runs within the loop's step. */
  onEvent?(event: CallEvent): void;
}

export interface KeptCall {
  call: Call;
  /** What the line must report to. */
  events: LineEvents;
  /** Resolves once all of the call is stored. */
  stored?: Promise<void>;
}

const succeeded = (log: readonly CallEvent[]) => endingOf(log) === "reached";

/** Starts a call, and keeps its log and its recording in the store, if there is one. */
export function keepCall(keeping: Keeping, line: Line, start: (line: Line, sink: LogSink) => Call): KeptCall {
  const { callId, agent, clock, store, consented, serverId, taskId, onError = () => {}, onEvent } = keeping;
  const recorded = consented || agent.recording !== undefined;
  const notice = consented ? undefined : agent.recording?.notice;
  const startedAt = serverId ? undefined : new Date().toISOString();
  const writer = store?.writer(callId, onError, { serverId, taskId, recorded, startedAt, succeeded });
  const recorder = writer && recorded ? new Recorder(clock, notice, (chunk) => writer.appendAudio(chunk)) : undefined;
  const call = start(recorder?.tapLine(line) ?? line, {
    append(event) {
      recorder?.read(event);
      writer?.append(event);
      onEvent?.(event);
    },
    flush: async () => writer?.flush(),
  });
  return { call, events: recorder?.tapCall(call) ?? call, stored: writer?.stored };
}
