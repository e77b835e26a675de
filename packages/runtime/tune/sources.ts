import { FileError } from "#agent";
import { causeOf, sum } from "#core";
import type { Notes } from "../notes.ts";
import type { FarSide } from "../replay/far-side.ts";
import { loadRecording } from "../replay/recording.ts";
import { placeholdersOf } from "../replay/secrets.ts";
import { type Sidecar, type Source, type StoredCall, sidecarOf } from "../replay/sources.ts";
import type { EmbeddedSpeech } from "../speech.ts";
import { wholeTurnsOf } from "./whole-turns.ts";

/** More turns than this would hardly change a choice. */
export const MAX_TURNS = 500;

/** A far side whose real audio is at hand. */
export interface Playable extends Partial<Pick<Sidecar["value"], "now" | "from" | "vars" | "tools">> {
  source: string;
  farSide: FarSide;
}

interface SourceParts {
  speech: EmbeddedSpeech;
  channel?: number;
  notes: Notes;
  onProgress(done: number): void;
}

export const turnsIn = (calls: readonly Playable[]) => sum(calls.map(({ farSide }) => farSide.turns.length));

/** The first calls, as far as they hold so many turns. */
export function firstTurns(calls: readonly Playable[], count: number): Playable[] {
  let left = count;
  return calls.flatMap((call) => {
    const turns = call.farSide.turns.slice(0, left);
    left -= turns.length;
    return turns.length > 0 ? { ...call, farSide: { ...call.farSide, turns } } : [];
  });
}

async function readFile(file: string, { speech, channel: usual, notes }: SourceParts): Promise<Playable> {
  const { now, from, vars, tools, channel = usual, farSide: farSpans } = (await sidecarOf(file))?.value ?? {};
  const { farSide, original } = await loadRecording(file, speech, { channel, farSpans });
  if (!original)
    notes.add(
      "Where a recording has only one side, its long pauses were taken for ends of turns, so cut-ins are missed.",
    );
  // Only the turns are played, and the whole channel would be kept for nothing.
  return { source: file, farSide: { ...farSide, audio: undefined }, now, from, vars, tools };
}

async function readStored(call: StoredCall, { notes }: SourceParts): Promise<Playable | undefined> {
  const { id, log, simulated } = call;
  const start = log.find((event) => event.type === "call_start");
  if (simulated) notes.add("A stored call was simulated. Unless it ran in real time, its work took no time.");
  const [audio] = (!start?.errand && (await call.recording())) || [];
  if (!start || !audio) {
    notes.add("Stored calls are played again only if they were recorded, and were not errands.");
    return undefined;
  }
  if (log.some((event) => event.type === "turn" && placeholdersOf(event.text).length > 0))
    notes.add("A recording is silent where a secret was spoken, so its call may go another way.");
  const vars = Object.entries(start.vars).filter(([name]) => start.brought?.vars.includes(name));
  return {
    ...{ source: id, farSide: wholeTurnsOf(log, audio), now: new Date(start.startedAt), from: start.from },
    vars: Object.fromEntries(vars.flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : []))),
  };
}

/** The far sides that can be played. A recording that cannot be used is noted, unless there is nothing else. */
export async function playablesOf(sources: readonly Source[], parts: SourceParts): Promise<Playable[]> {
  const { notes, onProgress } = parts;
  const playables: Playable[] = [];
  const problems: string[] = [];
  for (const [index, source] of sources.entries()) {
    if (turnsIn(playables) >= MAX_TURNS) {
      notes.add(`${MAX_TURNS} turns are enough, so the last ${sources.length - index} recordings were not played.`);
      break;
    }
    onProgress(index / sources.length);
    try {
      const playable = await (typeof source === "string" ? readFile(source, parts) : readStored(source, parts));
      if (playable) playables.push(playable);
    } catch (error) {
      problems.push(causeOf(error));
    }
  }
  onProgress(1);
  if (problems.length === sources.length) throw new FileError(problems);
  for (const problem of problems) notes.add(`Left out: ${problem}`);
  return playables;
}
