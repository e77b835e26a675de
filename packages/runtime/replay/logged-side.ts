import type { CallEvent, Timed } from "#core";
import { SAMPLES_PER_MS } from "#core";
import { CueWatch } from "./cues.ts";
import type { Act, Cue, FarSide, FarTurn } from "./far-side.ts";
import { standInsFor } from "./secrets.ts";
import { ambienceOf, cutOf } from "./stretches.ts";

/** A far side that outwaited some silence of the agent's outwaits one this much longer. */
const SLACK_MS = 1000;
const MIN_SILENCE_MS = 400;
/** Speech is noticed some time after it begins. */
const LEAD_MS = 400;

/** The far side's acts, by the place in the log of the event that shows them. */
function actsOf(log: readonly CallEvent[]): Map<number, Act[]> {
  const reveal = standInsFor(log);
  const acts = new Map<number, Act[]>();
  let presses: number[] = [];
  for (const [index, event] of log.entries()) {
    const { atMs: _, ...act } = event;
    switch (act.type) {
      case "partial":
      case "speak_pause":
      case "speak_end":
        acts.set(index, [{ ...act, text: reveal(act.text) }]);
        break;
      case "speak_start":
      case "speak_resume":
      case "laugh":
      case "sigh":
      case "cough":
      case "beep":
      case "music":
      case "noise":
      case "emotion":
      case "background_end":
        acts.set(index, [act]);
        break;
      case "key_press":
        presses.push(index);
        break;
      case "keys": {
        const keys = [...`${reveal(act.keys)}#`].map((key): Act => ({ type: "key", key }));
        for (const press of presses.slice(0, keys.length - 1)) acts.set(press, keys.splice(0, 1));
        acts.set(index, keys);
        presses = [];
        break;
      }
      case "fault":
        if (act.part !== "voice") acts.set(index, [act.part === "line" ? { type: "leave", fault: act.cause } : act]);
        break;
      case "line_closed":
        acts.set(index, [{ type: "leave" }]);
        break;
      case "stop":
        acts.set(index, [act]);
        break;
      default:
    }
  }
  return acts;
}

type LoggedTurn = FarTurn & { acts: Timed<Act>[] };

/** A new turn begins where the far side, having finished, acts again after a move of the agent's. */
function turnsOf(given: readonly CallEvent[]): LoggedTurn[] {
  // If the agent now stays on the line where it once hung up, the far side leaves.
  const log: CallEvent[] = [...given, { type: "line_closed", atMs: (given.at(-1)?.atMs ?? 0) + SLACK_MS }];
  const acts = actsOf(log);
  const moves = new CueWatch(log);
  const turns: LoggedTurn[] = [];
  const playing = new Set<number>();
  let move: ReturnType<CueWatch["next"]>;
  let isMidTurn = false;
  let longestSilenceMs = 0;
  for (const [index, event] of log.entries()) {
    const { atMs } = event;
    const silenceMs = playing.size > 0 ? 0 : atMs - (log[index - 1]?.atMs ?? 0);
    move = moves.next() ?? move;
    if (event.type === "utterance_start") playing.add(event.utterance);
    if (event.type === "utterance_end") playing.delete(event.utterance);
    const own = acts.get(index);
    if (!own) {
      longestSilenceMs = Math.max(longestSilenceMs, silenceMs);
      continue;
    }
    let turn = turns.at(-1);
    if (!turn || (move && !isMidTurn)) {
      const cue: Cue = {
        after: move && { move: move.move, nth: move.nth, byMs: atMs - move.atMs },
        breaksInAfterMs: playing.size > 0 || !move ? atMs - (turn?.endMs ?? 0) : undefined,
        silenceMs: Math.max(MIN_SILENCE_MS, silenceMs, longestSilenceMs && longestSilenceMs + SLACK_MS),
      };
      turn = { startMs: atMs, endMs: atMs, acts: [], cue };
      turns.push(turn);
      move = undefined;
    }
    turn.endMs = atMs;
    for (const act of own) turn.acts.push({ ...act, atMs: atMs - turn.startMs });
    longestSilenceMs = 0;
    if (["speak_start", "partial", "speak_pause", "key_press"].includes(event.type)) isMidTurn = true;
    if (event.type === "speak_end" || event.type === "keys") isMidTurn = false;
  }
  return turns;
}

const isUnheard = ({ type }: Act) => type === "key" || type === "leave" || type === "stop";

function withSound(turn: LoggedTurn, earliestMs: number, audio: Float32Array): FarTurn {
  const acts = turn.acts.filter(isUnheard);
  const last = turn.acts.findLast((act) => !isUnheard(act));
  if (!last) return { ...turn, acts };
  const leadMs = Math.min(LEAD_MS, turn.startMs - earliestMs);
  const samples = cutOf(audio, { startMs: turn.startMs - leadMs, endMs: turn.startMs + last.atMs });
  const end = turn.acts.findLast((act) => act.type === "speak_end");
  const speechMs = Math.max(0, end ? end.atMs - (end.quietMs ?? 0) : last.atMs);
  const tailMs = Math.max(0, samples.length / SAMPLES_PER_MS - leadMs - speechMs);
  return { ...turn, endMs: turn.startMs + speechMs, acts, sound: { samples, leadMs, tailMs } };
}

/** The far side of a stored call: what was perceived of it then, or, given its channel, its sound. */
export function loggedSideOf(log: readonly CallEvent[], audio?: Float32Array): FarSide {
  const turns = turnsOf(log);
  if (!audio) return { turns };
  return {
    turns: turns.map((turn, index) => withSound(turn, turns[index - 1]?.endMs ?? 0, audio)),
    audio,
    ambience: ambienceOf(audio, turns),
  };
}
