import { type CallEvent, ERRAND_TOOL } from "#core";
import { type Finding, type Place, seconds } from "./finding.ts";

/** By now a caller has heard a filler and the silence after it, and wonders whether the line is dead. */
export const DEAD_AIR_MS = 3000;

type Blame = Pick<Finding, "cause" | "subject">;

const MODEL: Blame = { cause: "slow_model", subject: "the language model" };
const VOICE: Blame = { cause: "slow_voice", subject: "the voice" };

/** What the agent is doing at each moment of a log. */
class Activity {
  /** Somebody is saying something that counts. A filler does not. */
  get isTalking(): boolean {
    return this.#callerTalks || (this.#playing !== undefined && this.#replies.has(this.#playing));
  }

  /** What the caller is waiting for, if they are. */
  get awaited(): Blame | undefined {
    const [tool] = this.#tools.values();
    if (tool || !this.#isOwed) return tool;
    if (this.#modelWorks) return MODEL;
    return this.#replies.size > 0 && this.#playing === undefined ? VOICE : undefined;
  }

  #callerTalks = false;
  #playing: number | undefined;
  #answersCaller = false;
  #isOwed = false;
  #modelWorks = false;
  readonly #replies = new Set<number>();
  readonly #tools = new Map<number, Blame>();

  read(event: CallEvent): void {
    switch (event.type) {
      case "speak_start":
      case "key_press":
      case "line_closed":
        this.#callerTalks = true;
        break;
      case "speak_end":
      case "keys":
        this.#callerTalks = false;
        break;
      case "generation_start":
        this.#answersCaller = event.occasion === "caller";
        break;
      case "commit":
        this.#isOwed = this.#answersCaller;
        break;
      case "round_start":
        this.#modelWorks = event.thinker === "model";
        break;
      case "round_end":
        this.#modelWorks = false;
        break;
      case "generation_end":
        this.#modelWorks = this.#isOwed = false;
        break;
      case "utterance":
        if (event.generation !== undefined) this.#replies.add(event.utterance);
        break;
      case "utterance_start":
        this.#playing = event.utterance;
        break;
      case "utterance_end":
        this.#replies.delete(event.utterance);
        if (this.#playing === event.utterance) this.#playing = undefined;
        break;
      // The far end is told that the owner is being asked, and a person takes their time.
      case "tool_start":
        if (event.name !== ERRAND_TOOL.askOwner)
          this.#tools.set(event.run, { cause: "slow_tool", subject: event.name });
        break;
      case "tool_result":
      case "tool_abandon":
        this.#tools.delete(event.run);
        break;
      default:
    }
  }
}

/** Long waits for the agent, at the start of a reply or within it, each put down to what took most of it. */
export function deadAirIn(log: readonly CallEvent[]): Finding[] {
  const findings: Finding[] = [];
  const activity = new Activity();
  const shares = new Map<string, Blame & { ms: number }>();
  let start: Place | undefined;
  for (const [index, event] of log.entries()) {
    activity.read(event);
    const next = log[index + 1];
    const awaited = next && !activity.isTalking && activity.awaited;
    if (awaited) {
      start ??= { index, atMs: event.atMs };
      const ms = (shares.get(awaited.subject)?.ms ?? 0) + next.atMs - event.atMs;
      shares.set(awaited.subject, { ...awaited, ms });
    } else if (start && (activity.isTalking || !next || event.type === "generation_end")) {
      const parts = [...shares.values()].sort((a, b) => b.ms - a.ms);
      const lengthMs = parts.reduce((sum, { ms }) => sum + ms, 0);
      const [most] = parts;
      if (most && lengthMs >= DEAD_AIR_MS) {
        const what = `the caller waited ${seconds(lengthMs)}, ${seconds(most.ms)} of it for ${most.subject}.`;
        findings.push({ ...start, cause: most.cause, subject: most.subject, lengthMs, what });
      }
      shares.clear();
      start = undefined;
    }
  }
  return findings;
}
