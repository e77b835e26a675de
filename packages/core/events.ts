import type { Expectation } from "#language";
import type { ChatRequest } from "./chat-port.ts";
import type { AnsweredBy, Errand, Followed, Verdict } from "./errand.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type Variables = Record<string, Json>;

export interface CallInfo {
  callId: string;
  carrierId: string;
  agent: string;
  from: string;
  to: string;
  vars: Variables;
  /** Names and terms that the caller is likely to use. */
  vocabulary: string[];
  /** What came with the call or from `onCallStart`, and not from the agent's files: variables by name, and terms. */
  brought?: { vars: string[]; vocabulary: string[] };
  /** ISO 8601. */
  startedAt: string;
  timezone: string;
  /** On a call that we placed. Each of its secrets is a placeholder. */
  errand?: Errand;
  /** The errand's company has rung us. */
  ringBack?: boolean;
}

/** What the caller put in, by voice and by keypad. */
export interface Said {
  text: string;
  keys: string;
  /** The answer may have been misheard, and should be read back before it is used. */
  unsure?: boolean;
}

export const OUTCOMES = [
  "completed",
  "caller_left",
  "transferred",
  "silence",
  "time_limit",
  "stopped",
  "failed",
] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type ThinkerName = "procedures" | "model" | "errand";

/** `unknown` means that a state-changing tool gave no answer in time, and may have taken effect. */
export type ToolResult = { status: "ok"; value: Json } | { status: "failed" | "unknown"; error: string };

export interface ToolRequest {
  name: string;
  args: Json;
  /** Tells apart requests with the same arguments that the caller asked for separately. */
  intent?: string;
  /** The caller has heard these details and said yes. Only code can set this, never a model. */
  confirmed?: boolean;
}

export interface TransferRequest {
  /** The name of one of the call's destinations, and never a number. */
  to: string;
  briefing?: string;
}

/** Keys for a phone menu, in which a secret stands as its placeholder. `option` is what the menu called the choice. */
export interface Press {
  keys: string;
  option?: string;
}

/** What one request to a language model used. Until the endpoint reports it, it is estimated from the text. */
export interface Usage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  estimated: boolean;
  /** In the currency of the agent's prices, if it lists any. */
  cost?: number;
}

/** A request to a language model: the first `kept` messages of the one before, then these. Unchanged tools are left out. */
export type RequestChange = { kept: number } & Pick<ChatRequest, "messages"> & Partial<Pick<ChatRequest, "tools">>;

/** What a generation answers: the caller, their silence, or a tool's late result. */
export type Occasion = "caller" | "silence" | "result";

export const EMOTIONS = ["angry", "happy", "sad"] as const;

/** What perception hears besides words. `music` and `noise` are backgrounds, and last until a `background_end`. */
export type Sound =
  | { type: "laugh" | "sigh" | "cough" | "beep" | "music" | "noise" }
  | { type: "emotion"; label: (typeof EMOTIONS)[number] }
  | { type: "background_end"; of: "music" | "noise" };

/** A key that was heard as a tone in the audio. It goes to the keypad, and is never logged as it is. */
export type KeyTone = { type: "key_tone"; key: string };

/**
 * From perception. Each `text` holds the whole turn so far; a turn that ends with none was not speech.
 * `confidence` is the probability that the value that was asked for was heard right, if the turn holds one.
 * `doubtful` words may be the recogniser's reading of a noise, and do not interrupt the agent.
 */
export type Perceived =
  | { type: "speak_start" }
  /** One with `waitMs` comes at a lull, which may be too brief to be a pause. If it is, one with a long wait follows. */
  | { type: "partial"; text: string; doubtful?: boolean; waitMs?: number; confidence?: number }
  /** `waitMs` is how much longer the pause must last to end the turn. */
  | { type: "speak_pause"; text: string; waitMs: number; confidence?: number; doubtful?: boolean }
  | { type: "speak_resume" }
  /** The speech ended `quietMs` ago, and the recogniser was asked for its last words `askedAgoMs` ago. */
  | { type: "speak_end"; text: string; confidence?: number; doubtful?: boolean; quietMs?: number; askedAgoMs?: number };

/** From the keypad. Only a whole entry carries its keys, so that it can be redacted. Its last was `quietMs` ago. */
export type Keyed = { type: "key_press" } | { type: "keys"; keys: string; quietMs?: number };

/** A piece of speech. If it stops in the middle of a phrase, `runsOn` is the next word, as far as that is written. */
export interface Wording {
  text: string;
  runsOn?: string;
}

/** From a thinker. Nothing but a read-only tool takes effect until the loop commits the generation. */
export type Proposal =
  | ({ type: "speech" } & Wording)
  /** A piece of a thought. The last one is `done`. */
  | { type: "thought"; text: string; done: boolean }
  /** Silence is the right reply. */
  | { type: "wait" }
  /** The round was broken off, and another should carry on from it. */
  | { type: "restart"; reason: "long_thought" | "fallback"; cause?: string }
  | ({ type: "request"; round: number } & ChatRequest)
  /** To judge by the model's last requests, this one will give no words for so long. */
  | { type: "forecast"; wordsInMs: number }
  /** The model has begun to answer the round's request. */
  | { type: "first_token" }
  /** A later one for the same round replaces an earlier one. */
  | ({ type: "usage"; round: number } & Usage)
  | ({ type: "tool_request" } & ToolRequest)
  | { type: "expect"; expected: Expectation }
  /** A thinker's own state, handed back to it in later views. */
  | { type: "memo"; memo: Json }
  | { type: "handover"; to: ThinkerName; procedure?: string }
  | ({ type: "press" } & Press)
  /** A transfer that names no destination goes to the agent's fallback. */
  | { type: "finish"; outcome: "completed" | "transferred"; transfer?: TransferRequest; verdict?: Verdict };

/** How an utterance began. Times count from the start of the call, and leave out the line's delay. */
export interface Onset {
  /** When the audio of its first word existed, and when that was sent. One that is only a sound has no word. */
  readyAtMs?: number;
  sentAtMs?: number;
  /** When its first sample, its first audible one and its first word were due to play. */
  startAtMs: number;
  soundAtMs: number;
  wordAtMs?: number;
  /** How much later than that its marks came back, if any did. */
  roundTripMs?: number;
}

/** From playout. `heard` is the part of the utterance's text that reached the caller. */
export type Played =
  | { type: "utterance_start"; utterance: number }
  | { type: "utterance_end"; utterance: number; heard: string; cut: boolean; onset?: Onset };

export type Fault = { type: "fault"; part: "perception" | "voice" | "line"; cause: string };

/** What happens to a call. */
export type Input =
  | ({ type: "call_start" } & CallInfo)
  | Perceived
  | Sound
  | Keyed
  | (Exclude<Proposal, { type: "request" }> & { generation: number })
  | ({ type: "request"; generation: number; round: number } & RequestChange)
  | { type: "round_end"; generation: number; error?: string }
  | { type: "tool_result"; run: number; result: ToolResult }
  | Played
  | Fault
  | { type: "pressed"; error?: string }
  | { type: "transfer_end"; connected: boolean; error?: string }
  | { type: "line_closed" }
  /** An operator wants the call ended. */
  | { type: "stop" }
  | { type: "wake" };

/** What the loop does about it. */
export type Decision =
  | ({ type: "turn" } & Said)
  | { type: "listen"; expected: Expectation }
  /** `said` is all that the generation answers; `pending` is the part of it whose turn has not ended. */
  | { type: "generation_start"; generation: number; occasion: Occasion; said: Said; pending: string }
  | { type: "round_start"; generation: number; thinker: ThinkerName }
  | { type: "commit"; generation: number }
  /** An `overtaken` reply began before the caller had finished, so their next words extend the same turn. */
  | {
      type: "generation_end";
      generation: number;
      how: "finished" | "superseded" | "interrupted" | "overtaken" | "failed";
    }
  | ({ type: "utterance"; utterance: number; generation?: number } & Wording)
  | { type: "hold"; held: boolean }
  | { type: "cut" }
  | ({ type: "tool_start"; run: number; generation: number; readOnly: boolean; verified: boolean } & ToolRequest)
  | ({ type: "tool_repeat"; of: number; generation: number } & ToolRequest)
  | ({ type: "tool_refuse"; generation: number; error: string } & ToolRequest)
  | { type: "verified" }
  /** The gate kept back something that a model proposed to say or do, with the rest of that round. */
  | { type: "withhold"; generation: number; reason: string }
  | ({ type: "transfer_start" } & TransferRequest)
  /** Who is on the line of an outbound call has changed. */
  | { type: "answered"; by: AnsweredBy }
  /** The words since the last reply were a recording's, and get none. */
  | { type: "recording" }
  /** The open turn is to be ended now. */
  | { type: "end_turn" }
  /** One step of the way through a phone menu, by keys or by words. */
  | ({ type: "choice"; prompt: string; words?: string; followed?: Followed } & Partial<Press>)
  | { type: "opt_out" }
  | ({ type: "verdict" } & Verdict)
  | { type: "tool_abandon"; run: number; result: ToolResult }
  /** `fallback` leaves the caller to the carrier, which dials the agent's fallback number or apologises. */
  | { type: "hang_up"; fallback: boolean }
  | { type: "call_end"; outcome: Outcome };

/** The loop has one timer. Setting it replaces the one before. */
export type Effect = Decision | { type: "set_timer"; dueMs: number | undefined };

/** Times count from the start of the call. */
export type Timed<Event> = Event & { atMs: number };

/** One entry of a call's log. */
export type CallEvent = Timed<Exclude<Input, { type: "wake" }> | Decision>;
