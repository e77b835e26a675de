import type { Expectation } from "#language";
import type { Exchange } from "../errand/terms.ts";
import type { AnsweredBy, RouteProgress, Verdict } from "../errand.ts";
import type {
  Effect,
  Occasion,
  Outcome,
  Press,
  Said,
  ThinkerName,
  ToolRequest,
  ToolResult,
  TransferRequest,
} from "../events.ts";
import type { CallRules } from "./rules.ts";

export interface Caller {
  floor: "quiet" | "speaking" | "paused";
  /** The open turn's words. */
  words: string;
  /** What those words come to, in the agent's language. */
  gist?: { backchannel: boolean; farewell: boolean; yes: boolean; doubtful: boolean };
  /** The value in them may have been misheard. */
  unsure: boolean;
  /** The open turn began while the agent had the floor. */
  overlapping: boolean;
  /** It began so soon after the reply did that it cannot be a reaction to it. */
  overtaking: boolean;
  /** When the voice was reported to have stopped, and how much longer it then had to stay so to end the turn. */
  pause?: { atMs: number; waitMs: number };
  /** How many words the last generation of this turn read. */
  wordsRead: number;
  keying: boolean;
  /** A "yes" said over the agent. It is an answer only if the agent was about to finish. */
  assent?: { text: string; untilMs: number };
}

/** One attempt at a reply: rounds of thinking, with tools between them, until its speech has been heard. */
export interface Generation {
  id: number;
  occasion: Occasion;
  said: Said;
  startedAtMs: number;
  committed: boolean;
  thinker: ThinkerName;
  rounds: number;
  /** `between` waits for tools, or hands over, before another round. */
  phase: "thinking" | "between" | "done" | "failed";
  /** The current round's proposals call for another round, or are an answer in themselves. */
  continues: boolean;
  answers: boolean;
  /** When the current round began, until it has thought or spoken. */
  muteSinceMs?: number;
  spoke: boolean;
  thoughtTokens: number;
  /** The soonest that its thinker is likely to have words. */
  wordsDueMs?: number;
  /** The call's count of `lateResults` when the latest round began. */
  resultsSeen: number;
  /** Requests that the gate has not let through yet. */
  requests: ToolRequest[];
  changedState: boolean;
  firstAudioAtMs?: number;
  /** What was expected of the turn that it answers, and what it asks for in its turn. */
  answered: Expectation;
  expected?: Expectation;
  /** What a prompt after silence repeats. */
  question?: string;
  finish?: Outcome;
  transfer?: TransferRequest;
  /** Until it is logged, which is as soon as the generation is committed. */
  verdict?: Verdict;
  press?: Press;
  /** How often the gate has withheld a round, and whether it withholds the present one. */
  withheld: { count: number; now: boolean };
}

export interface Utterance {
  id: number;
  generation?: number;
  /** Cut, and waiting for playout to say how much of it was heard. */
  cut: boolean;
}

export interface ToolRun {
  id: number;
  generation: number;
  /** Equal for requests that mean the same action. */
  action: string;
  readOnly: boolean;
  verifies: boolean;
  status: "running" | ToolResult["status"];
  dueMs: number;
  limitMs: number;
  /** What the loop says once it has succeeded. */
  announcement?: string;
}

/** A request that the gate has read back. The yes counts only as the very next turn after it was heard. */
export interface Consent {
  request: ToolRequest;
  thinker: ThinkerName;
  heard: boolean;
}

/** The other end of an outbound call. */
export interface FarEnd {
  party?: AnsweredBy;
  sinceMs: number;
  /** When either side last said any words. */
  quietSinceMs: number;
  /** What it has said since the agent last acted. It is `pending` until the loop has settled who said it. */
  heard: { words: string; latest: string; pending: boolean };
  /** The open turn has been told to end. */
  hurried: boolean;
  music: boolean;
  musicSinceMs: number;
  /** A beep has come since the last words. */
  beep: boolean;
  beepAtMs: number;
  /** The latest things said on hold. */
  recordings: string[];
  /** Whoever is on the line has heard that an AI is calling, and for whom. `introduction` is the utterance that says so. */
  introduced: boolean;
  introduction?: number;
  conversing: boolean;
  /** A person has asked for a moment, or said that they will hand the call on. */
  awaits?: "moment" | "handover";
  message: { id?: number; tries: number; afterBeep: boolean; left: boolean };
  choices: number;
  route: RouteProgress;
  talk: Exchange[];
  /** What it has heard from the agent since it last spoke. */
  asked: string;
  /** The runs of digits in its words and in tools' results. */
  digits: string;
  accepted: boolean;
  optedOut: boolean;
  /** A thinker has given its verdict on the errand. */
  concluded: boolean;
  /** It hung up in the middle of a turn, whose words are awaited until then. */
  lastWordsByMs?: number;
}

export interface CallState {
  phase: "new" | "live" | "closing" | "over";
  nextId: number;
  caller: Caller;
  /** What the caller has said that no committed generation answers. */
  owed?: Said;
  expected: Expectation;
  /** The line has a loud background. */
  noisy: boolean;
  question?: string;
  generation?: Generation;
  /** Utterances not yet heard to their end, in order. */
  speech: Utterance[];
  held: boolean;
  /** The utterance that tells a caller of the recording, until they have heard it. */
  notice?: number | "heard";
  /** Running tools, and finished ones that change state. */
  tools: ToolRun[];
  /** Results that came after their generation had ended, and how many of them a finished reply has taken in. */
  lateResults: { count: number; seen: number };
  consent?: Consent;
  verified: boolean;
  /** The thinker that gave the last reply. */
  driver?: ThinkerName;
  /** Generations superseded since a thought was last seen. Starting early is wasted on a model that never thinks. */
  wastedStarts: number;
  hasThought?: boolean;
  silence: {
    sinceMs?: number;
    /** When anybody was last heard. */
    lastSoundMs: number;
    prompts: number;
    /** Fillers in the whole call, and in the present wait. */
    fillers: number;
    holdings: number;
  };
  /** Replies that failed, in a row. */
  stumbles: number;
  /** The caller can talk an ending away, unless it is firm. */
  ending?: { outcome: Outcome; firm: boolean; transfer?: TransferRequest };
  /** No audio passes while the carrier does either. */
  line?: "pressing" | "transferring";
  far?: FarEnd;
  timerDueMs?: number;
}

export function quietCaller(): Caller {
  return {
    floor: "quiet",
    words: "",
    unsure: false,
    overlapping: false,
    overtaking: false,
    wordsRead: 0,
    keying: false,
  };
}

export function unknownFarEnd(accepted: boolean): FarEnd {
  return {
    sinceMs: 0,
    quietSinceMs: 0,
    heard: { words: "", latest: "", pending: false },
    hurried: false,
    music: false,
    musicSinceMs: 0,
    beep: false,
    beepAtMs: 0,
    recordings: [],
    introduced: false,
    conversing: false,
    message: { tries: 0, afterBeep: false, left: false },
    choices: 0,
    route: { taken: [], strayed: false, handedOver: false },
    talk: [],
    asked: "",
    digits: "",
    accepted,
    optedOut: false,
    concluded: false,
  };
}

export function initialState(): CallState {
  return {
    phase: "new",
    nextId: 1,
    caller: quietCaller(),
    expected: { kind: "open" },
    noisy: false,
    speech: [],
    held: false,
    tools: [],
    lateResults: { count: 0, seen: 0 },
    verified: false,
    wastedStarts: 0,
    silence: { lastSoundMs: 0, prompts: 0, fillers: 0, holdings: 0 },
    stumbles: 0,
  };
}

/** One step in progress. The machines change its private copy of the state. */
export interface Step {
  readonly state: CallState;
  readonly rules: CallRules;
  readonly nowMs: number;
  readonly effects: Effect[];
  /** Whether a deadline has come. If not, the loop is woken when it does. */
  due(dueMs: number): boolean;
}
