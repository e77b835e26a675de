import type { CallEvent } from "#core";
import type { ScenarioInput } from "../scenario-files.ts";
import { placeholdersOf } from "./secrets.ts";

type Step = NonNullable<ScenarioInput["steps"]>[number];

/** Something that the far side did, with its span in the call and the agent's speech that followed. */
interface Deed {
  step: Exclude<Step, undefined>;
  startMs: number;
  endMs: number;
  /** When the agent first spoke after the deed before, if it did. */
  onsetMs?: number;
  overlaps: boolean;
  /** The agent had given up waiting, and spoken again. */
  wasPrompted: boolean;
  reply: string[];
}

const BEEP_MS = 400;
const MUSIC_MS = 4000;

function deedsOf(log: readonly CallEvent[], isErrand: boolean): Deed[] {
  const deeds: Deed[] = [];
  const proposed = new Set<string>();
  const playing = new Set<number>();
  let since: Pick<Deed, "onsetMs" | "wasPrompted"> = { wasPrompted: false };
  let begun: Omit<Deed, "step" | "endMs" | "reply"> | undefined;
  let endMs = 0;
  const add = (step: Deed["step"], atMs: number) => {
    deeds.push({ ...(begun ?? { ...since, startMs: atMs, overlaps: playing.size > 0 }), step, endMs, reply: [] });
    since = { wasPrompted: false };
    begun = undefined;
  };
  for (const event of log) {
    const { atMs } = event;
    switch (event.type) {
      case "speak_start":
        begun = { ...since, startMs: atMs, overlaps: playing.size > 0 };
        break;
      case "key_press":
        begun ??= { ...since, startMs: atMs, overlaps: playing.size > 0 };
        break;
      case "speak_end":
      case "keys":
        endMs = atMs - (event.quietMs ?? 0);
        break;
      case "turn":
        add(
          event.text ? { say: event.text, ...(event.unsure && { unsure: true }) } : { press: `${event.keys}#` },
          atMs,
        );
        break;
      case "beep":
      case "music":
        if (!isErrand || begun) break;
        endMs = atMs;
        add(
          { sound: event.type === "beep" ? "beep" : { musicMs: MUSIC_MS } },
          atMs - (event.type === "beep" ? BEEP_MS : 0),
        );
        break;
      case "generation_start":
        since.wasPrompted ||= event.occasion === "silence";
        break;
      case "speech":
        proposed.add(event.text);
        break;
      case "utterance_start":
        since.onsetMs ??= atMs;
        playing.add(event.utterance);
        break;
      case "utterance_end":
        playing.delete(event.utterance);
        // Fillers are not proposed, and depend on how fast a model or a tool was.
        if (!event.cut && proposed.has(event.heard) && !since.wasPrompted) deeds.at(-1)?.reply.push(event.heard);
        break;
      default:
    }
  }
  return deeds;
}

function timingOf({ startMs, onsetMs, overlaps, wasPrompted }: Deed, before: Deed | undefined, isErrand: boolean) {
  if (overlaps && onsetMs !== undefined) return { interruptAfterMs: startMs - onsetMs };
  // A menu does not wait for the agent, and an agent that waits for more of a menu seems to have finished.
  const keepsTime = isErrand || wasPrompted || overlaps || (before && onsetMs === undefined);
  return keepsTime ? { afterMs: Math.max(0, startMs - (before?.endMs ?? 0)) } : {};
}

/** One step for each of the far side's turns, and on an errand for each beep and stretch of music. */
export function stepsOf(log: readonly CallEvent[]): Step[] {
  const isErrand = log.find((event) => event.type === "call_start")?.errand !== undefined;
  const deeds = deedsOf(log, isErrand);
  const steps = deeds.map((deed, index): Step => {
    const next = deeds[index + 1];
    const sentences = deed.reply.join(" ").split(/(?<=[.?!]) /);
    const says = sentences.filter((sentence) => sentence && placeholdersOf(sentence).length === 0);
    const isWhole = says.length > 0 && !next?.overlaps;
    const expect = isWhole && { expect: { says: says.length === 1 ? says[0] : says } };
    return { ...deed.step, ...timingOf(deed, deeds[index - 1], isErrand), ...expect };
  });
  // An agent that waits out a silence must be given the time for it.
  const waitMs = (log.at(-1)?.atMs ?? 0) - (deeds.at(-1)?.endMs ?? 0);
  const ended = log.find((event) => event.type === "call_end");
  const waits = steps.length === 0 || (ended && (isErrand || ended.outcome === "silence"));
  if (!waits) return steps;
  const last = steps.at(-1);
  const silence = { waitMs, afterMs: 0 };
  return last?.expect
    ? [...steps.slice(0, -1), { ...last, expect: undefined }, { ...silence, expect: last.expect }]
    : [...steps, silence];
}
