export type Symptom = "dead_air" | "talk_over" | "loop" | "repeated_question" | "tool_error" | "missed_goal";

/** Each cause, with what the caller met because of it. */
export const SYMPTOM_OF = {
  slow_tool: "dead_air",
  slow_model: "dead_air",
  slow_voice: "dead_air",
  silent_model: "dead_air",
  early_reply: "talk_over",
  tool_loop: "loop",
  dead_end: "loop",
  menu_loop: "loop",
  not_understood: "repeated_question",
  failing_tool: "tool_error",
  wrong_tool_call: "tool_error",
  failing_service: "missed_goal",
  missing_skill: "missed_goal",
  missing_answer: "missed_goal",
  missing_fact: "missed_goal",
  failed_errand: "missed_goal",
} as const satisfies Record<string, Symptom>;

export type Cause = keyof typeof SYMPTOM_OF;
export const CAUSES = Object.keys(SYMPTOM_OF) as Cause[];

/** A place in a call's log. */
export interface Place {
  index: number;
  atMs: number;
}

/** One fault in one call. Its texts are not redacted. */
export interface Finding extends Place {
  cause: Cause;
  /** The tool, question, request or fact that the fault is about. */
  subject: string;
  /** What happened, as a clause. */
  what: string;
  /** The procedure that was under way, and the step that it had reached. */
  step?: { procedure: string; at: number };
  /** The silence, or the pause that was taken for the end of a turn. */
  lengthMs?: number;
}

export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
