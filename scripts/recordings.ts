import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { SAMPLES_PER_MS } from "#core";
import { readChannel } from "#runtime";

const callFile = z.object({
  audio: z.string(),
  caller: z.object({ speaker_id: z.coerce.string() }).optional(),
  segments: z.array(
    z.object({ speaker: z.string(), channel: z.number(), start: z.number(), end: z.number(), words: z.string() }),
  ),
});

/** Segment boundaries come from a recogniser, and can clip a word. */
const MARGIN_MS = 200;

export interface RecordedTurn {
  /** The whole turn, pauses included. */
  samples: Float32Array;
  words: string;
  /** What the human agent said next, one item for each stretch of speech. */
  reply: string[];
  /** What the human agent said last before it, as a question. */
  asked?: string;
}

export interface RecordedCall {
  name: string;
  /** Who called. Without an id, each call counts as another person's. */
  caller: string;
  audioFile: string;
  callerChannel: number;
  turns: RecordedTurn[];
}

async function readCall(folder: string, name: string): Promise<RecordedCall> {
  const { data, error } = callFile.safeParse(JSON.parse(await readFile(join(folder, name), "utf8")));
  if (error) throw new Error(`${join(folder, name)} is not a recorded call:\n${z.prettifyError(error)}`);
  const audioFile = join(folder, data.audio);
  const callerChannel = data.segments.find(({ speaker }) => speaker === "caller")?.channel ?? 0;
  const audio = await readChannel(audioFile, callerChannel);

  const turns: { start: number; end: number; words: string; reply: string[] }[] = [];
  for (const { speaker, start, end, words } of data.segments.filter((segment) => segment.words)) {
    const last = turns.at(-1);
    if (speaker !== "caller") last?.reply.push(words);
    else if (last?.reply.length === 0) Object.assign(last, { end, words: `${last.words} ${words}` });
    else turns.push({ start, end, words, reply: [] });
  }
  const sampleAt = (seconds: number, marginMs: number) =>
    Math.max(0, Math.round((seconds * 1000 + marginMs) * SAMPLES_PER_MS));
  return {
    name: name.replace(/\.json$/, ""),
    caller: data.caller?.speaker_id ?? name,
    audioFile,
    callerChannel,
    turns: turns.map(({ start, end, ...turn }, index) => ({
      asked: turns[index - 1]?.reply.at(-1)?.concat("?"),
      ...turn,
      samples: audio.slice(sampleAt(start, -MARGIN_MS), sampleAt(end, MARGIN_MS)),
    })),
  };
}

/** Reads a folder of two-channel calls, each with a JSON transcript. docs/performance.md gives the format. */
export async function readCalls(folder: string): Promise<RecordedCall[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".json")).sort();
  if (names.length === 0) throw new Error(`${folder} has no .json transcripts.`);
  return Promise.all(names.map((name) => readCall(folder, name)));
}
