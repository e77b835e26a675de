import { existsSync } from "node:fs";
import { FileError } from "#agent";
import { type CallEvent, causeOf } from "#core";
import type { Store } from "#store";
import type { Notes } from "../notes.ts";
import type { FarSide } from "../replay/far-side.ts";
import { loadRecording } from "../replay/recording.ts";
import { recordingsIn, type Sidecar, sidecarOf } from "../replay/sources.ts";
import type { EmbeddedSpeech } from "../speech.ts";
import { sum } from "./statistics.ts";

/** More turns than this would hardly change a choice. */
export const MAX_TURNS = 500;

/** A far side whose real audio is at hand. */
export interface Playable extends Partial<Pick<Sidecar["value"], "now" | "from" | "vars" | "tools">> {
  source: string;
  farSide: FarSide;
}

export interface Sources {
  playable: Playable[];
  stored: { source: string; log: readonly CallEvent[] }[];
}

interface SourceParts {
  speech: EmbeddedSpeech;
  store?: Store;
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

/** Reads files, folders and stored calls. A recording that cannot be used is noted, unless none can be. */
export async function readSources(names: readonly string[], parts: SourceParts): Promise<Sources> {
  const { store, notes, onProgress } = parts;
  const sources: Sources = { playable: [], stored: [] };
  const paths: string[] = [];
  for (const name of new Set(names)) {
    const log = existsSync(name) ? undefined : await store?.log(name);
    if (log?.length) sources.stored.push({ source: name, log });
    else if (existsSync(name)) paths.push(name);
    else throw new FileError([`${name}: no such file, folder or stored call.`]);
  }

  const files = [...new Set(await recordingsIn(paths))];
  const problems: string[] = [];
  for (const [index, file] of files.entries()) {
    if (turnsIn(sources.playable) >= MAX_TURNS) {
      notes.add(`${MAX_TURNS} turns are enough, so the last ${files.length - index} recordings were left out.`);
      break;
    }
    onProgress(index / files.length);
    await readFile(file, parts).then(
      (playable) => sources.playable.push(playable),
      (error: unknown) => problems.push(causeOf(error)),
    );
  }
  if (files.length > 0) onProgress(1);
  if (sources.playable.length + sources.stored.length === 0) throw new FileError(problems);
  for (const problem of problems) notes.add(`Left out: ${problem}`);
  return sources;
}
