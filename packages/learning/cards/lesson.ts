import type { ErrandReport, Route } from "#core";
import type { Topic } from "./errands.ts";
import type { Section } from "./views.ts";

/** Of each kind, so that one call cannot flood a card. */
export const MAX_CLAIMS = 8;

/** Something that a call showed, with the words that it rests on. */
export interface Observation {
  section: Section;
  text: string;
  atMs: number;
  quote: string;
  /** The words show that it is no longer so. */
  denies?: boolean;
}

/** What one call adds to its card. A language model's reading is a second lesson, with only claims. */
export interface Lesson {
  callId: string;
  startedAt: string;
  claims: Observation[];
  call?: {
    topic: Topic;
    title: string;
    status: ErrandReport["status"];
    durationMs: number;
    holdMs: number;
    price?: { value: number } & Pick<Observation, "atMs" | "quote">;
    route?: { route: Route } & Pick<Observation, "atMs" | "quote">;
  };
}
