import { z } from "zod";

/** The points at which a route can answer a prompt, from the earliest: the greeting, the first option, the one wanted, the end. */
export const CUES = ["greeting", "opening", "option", "end"] as const;
export type Cue = (typeof CUES)[number];

/** Whether an answer was given before the menu had said what it would choose. */
export function isOnTrust(followed: Followed | undefined): boolean {
  return followed?.cue === "greeting" || followed?.cue === "opening";
}

const text = z.string().max(2000);

/** One prompt of a menu and its answer: `keys`, `words`, a `fact`, or nothing if it is for a thinker to answer. */
const stepSchema = z.object({
  /** As it was heard, less any sentence that holds personal data. */
  prompt: text,
  /** What the menu calls the choice. */
  option: text.optional(),
  /** With a `fact`, the key that follows it. Too few for a phone number, since a switchboard can dial out. */
  keys: z
    .string()
    .regex(/^[\d*#]{1,2}$/)
    .optional(),
  words: text.optional(),
  /** The name of a fact or secret, whose digits are keyed in: all of them, or the `last` few. */
  fact: text.optional(),
  last: z.number().int().positive().optional(),
  /** The menu has ignored an answer that came before this point. */
  notBefore: z.enum(CUES).optional(),
  /** Where the prompt was heard. */
  callId: z.string(),
  atMs: z.number(),
});

const steps = z.array(stepSchema).max(20);

/** A way through a company's menus that has worked. */
export const routeSchema = z.object({
  steps,
  /** When its last choice was last heard with its key. ISO 8601. */
  heardAt: z.string().optional(),
  /** Ways that led to the wrong people. */
  deadEnds: z.array(steps).max(20).default([]),
  /** The last call met a menu that the route does not know, and found no way. The next takes no key on trust. */
  doubted: z.boolean().optional(),
});

export type RouteStep = z.infer<typeof stepSchema>;
export type Route = z.infer<typeof routeSchema>;

/** A call lost to a moved key costs minutes, and hearing the option seconds. For about this long, the first is rare enough. */
const FRESH_MS = 7 * 24 * 3_600_000;

export function isFresh(route: Route | undefined, now: string): boolean {
  return Date.parse(now) - Date.parse(route?.heardAt ?? "") < FRESH_MS;
}

/** On a `choice` that a route made: which of its steps, and how soon. */
export interface Followed {
  step: number;
  cue: Cue;
}

/** How far a call has come along its route. */
export interface RouteProgress {
  taken: Followed[];
  /** The route was heard so lately that even a key that no later prompt checks is unlikely to have moved. */
  isFresh?: boolean;
  /** An answer given on trust has led somewhere that the route does not know. */
  strayed: boolean;
  /** The latest choice was a thinker's. */
  handedOver: boolean;
  /** The route's answer is going out. What the menu says meanwhile is the rest of a prompt that has been dealt with. */
  answering?: { isTurnOpen: boolean };
}
