import type { ShortReplies } from "#language";
import type { Destination } from "../carrier-port.ts";
import type { Errand } from "../errand.ts";
import type { ThinkerName, ToolRequest } from "../events.ts";

export interface CallLimits {
  /** Silence from the caller before a prompt, and again before a goodbye. */
  idleMs: number;
  callMs: number;
  toolMs: number;
  /** The wait for another key. */
  keyMs: number;
  /** Silence after a turn before a filler. */
  fillerMs: number;
  /** The fast budget: a thought longer than this, with no words yet, gets its filler sooner. */
  fastTokens: number;
  /** Later silence from a busy agent before it says that it is still working. */
  holdingMs: number;
  /** How long a thinker may keep answering silence with silence. */
  waitMs: number;
  /** Rounds in one reply. Each batch of tool calls takes one. */
  rounds: number;
  /** Tries that a caller gets to pass verification. */
  verifyAttempts: number;
  /** How long a transfer rings. */
  ringMs: number;
  /** On an outbound call: one stretch of hold, and the wait for the owner's answer to a question. */
  holdMs: number;
  ownerMs: number;
}

export const DEFAULT_CALL_LIMITS: CallLimits = {
  idleMs: 10_000,
  callMs: 3_600_000,
  toolMs: 20_000,
  keyMs: 3000,
  fillerMs: 800,
  fastTokens: 50,
  holdingMs: 2400,
  waitMs: 120_000,
  rounds: 10,
  verifyAttempts: 3,
  ringMs: 25_000,
  holdMs: 2_700_000,
  ownerMs: 60_000,
};

/** What the gate needs to know about one request. */
export interface ToolPolicy {
  readOnly: boolean;
  /** Why the request cannot be run as it stands. */
  error?: string;
  /** The question that the caller must hear, and say yes to, first. */
  readBack?: string;
  needsVerified?: boolean;
  /** The tool checks who is calling, and its result says whether they passed. */
  verifies?: boolean;
  /** It changes nothing, but troubles somebody, so it does not run for words that may yet change. */
  waitsForTurn?: boolean;
  /** Replaces the usual time limit. */
  limitMs?: number;
}

/** The destination of a transfer that names none. */
export const FALLBACK = "fallback";

/** What the loop needs to know about an agent. It does not change during a call. */
export interface CallRules {
  greeting: string;
  /** Says that the call is recorded. It comes before any other words, until it has been heard to its end. */
  notice?: string;
  /** Gets each turn first. */
  firstThinker: ThinkerName;
  /** The model has lately answered with no thought, so it would gain nothing from starting while the caller speaks. */
  isModelPlain?: boolean;
  policyOf(request: ToolRequest): ToolPolicy;
  hasFallback: boolean;
  /** All that the call can be put through to, by name. */
  destinations?: ReadonlyMap<string, { to: Destination; warm: boolean }>;
  /** On an outbound call. `knownDigits` are the runs of digits in the agent's own instructions. */
  errand?: Errand;
  knownDigits?: string;
  /** Whether a slow thinker is covered by a holding phrase. A slow tool always is, and so is a thinker that has written nothing. */
  fillers: boolean;
  phrases: Phrases;
  /** How a yes or a mere acknowledgement is known, in the agent's language. */
  replies: ShortReplies;
  limits: CallLimits;
}

/** What the loop says on its own account. None is a yes-or-no question, whose "yes" could pass for consent. */
const SENTENCES = {
  unheard: "Sorry, I didn't hear anything.",
  invitation: "How can I help?",
  silentGoodbye: "I still can't hear you, so I'll hang up now. Goodbye.",
  stumble: "Sorry, I had trouble with that. Please say it again.",
  transfer: "Sorry, I can't go on with this call. Let me put you through to someone.",
  apology: "Sorry, I can't go on with this call. Please call again later. Goodbye.",
  goodbye: "Goodbye.",
  connecting: "One moment while I put you through.",
  unanswered: "Sorry, nobody answered.",
  timeUp: "We have reached the time limit for this call. Goodbye.",
} as const;

/**
 * Said in turn, so that none comes twice running. They are short, because the answer waits behind them,
 * and none agrees to anything or claims a result.
 */
const FILLERS = {
  thinking: ["Let me see.", "One moment.", "Let me think.", "Just a second."],
  tool: ["One moment, please.", "Just a moment.", "Give me a second."],
  holding: ["I'm still working on that.", "Thanks for waiting.", "Bear with me, please."],
} as const;

export type Phrases = Record<keyof typeof SENTENCES, string> & Record<keyof typeof FILLERS, readonly string[]>;

export const DEFAULT_PHRASES: Phrases = { ...SENTENCES, ...FILLERS };
