import type { Agent } from "#agent";
import {
  type Call,
  type CallEvent,
  type ChatModel,
  type Clock,
  type Line,
  type Outcome,
  type Perceived,
  realClock,
} from "#core";
import type { Environment } from "./environment.ts";
import { Host } from "./host.ts";
import type { Speech } from "./speech.ts";

export interface Chat {
  /** Resolves once the agent has finished its reply, or the call is over. */
  say(text: string): Promise<void>;
  press(keys: string): Promise<void>;
  hangUp(): Promise<Outcome>;
  readonly log: readonly CallEvent[];
  readonly ended: Promise<Outcome>;
}

export interface ChatParts {
  speech: Pick<Speech, "embedder" | "library">;
  clock?: Clock;
  env?: Environment;
  /** Replaces the agent's language model. */
  standIn?: ChatModel;
  onEvent?(event: CallEvent): void;
  onHookError?(error: unknown): void;
}

/** A reader takes their time, so only the call's own time limit applies. */
const NO_HURRY_MS = 24 * 3_600_000;

/** A call by text, through the same loop as one by voice. It resolves once the agent has greeted. */
export async function chat(agent: Agent, parts: ChatParts): Promise<Chat> {
  const { speech, clock = realClock(), env = process.env, standIn, onEvent, onHookError } = parts;
  let perceive: (event: Perceived) => void = () => {};
  const typed: Speech = {
    embedder: () => speech.embedder(clock),
    library: () => speech.library(),
    perception: async () => (emit) => {
      perceive = emit;
      return { hear() {}, steer() {}, flush() {}, close() {} };
    },
    // Speech with no length is heard as soon as it is released.
    voice: async () => ({ async *speak() {} }),
  };
  const line: Line = { send() {}, mark() {}, clear() {}, transfer: async () => "connected", async hangUp() {} };
  const patient = { ...agent, voice: undefined, fillers: false, limits: { ...agent.limits, idleMs: NO_HURRY_MS } };
  const host = await Host.prepare(patient, { speech: typed, clock, env, standIn });
  const incoming = { carrierId: "chat", from: "", to: agent.numbers[0] ?? "", vars: {} };
  const info = await host.admit(incoming, (error) => onHookError?.(error));

  let onIdle = () => {};
  const reply = (act: () => void) =>
    new Promise<void>((resolve) => {
      onIdle = resolve;
      act();
      if (call.isWaiting) resolve();
    });
  const append = (event: CallEvent) => {
    onEvent?.(event);
    queueMicrotask(() => call.isWaiting && onIdle());
  };
  const call: Call = host.answer(info, line, { append, async flush() {} });
  const ended = call.ended.finally(() => host.close());
  await reply(() => {});
  return {
    say: (text) => reply(() => perceive({ type: "speak_end", text })),
    press: (keys) => reply(() => [...`${keys}#`].map((key) => call.key(key))),
    hangUp() {
      call.closed();
      return ended;
    },
    log: call.log,
    ended,
  };
}
