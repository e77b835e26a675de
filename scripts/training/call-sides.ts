import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { LINE_RATE_HZ } from "#core";
import { readChannel } from "#runtime";

const person = z.object({ speaker_id: z.coerce.string() });
const callFile = z.object({
  audio: z.string(),
  caller: person,
  agent: person,
  segments: z.array(z.object({ channel: z.number(), start: z.number(), end: z.number(), words: z.string() })),
});

/** All that one person's microphone took up during a call. */
export interface CallSide {
  audio: string;
  role: "caller" | "agent";
  speaker: string;
  samples: Float32Array;
  /** Where words were said, in samples. */
  said: { start: number; end: number; words: string }[];
}

export async function readCallSides(folder: string): Promise<CallSide[]> {
  const sides: CallSide[] = [];
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(".json")).sort()) {
    const call = callFile.parse(JSON.parse(await readFile(join(folder, name), "utf8")));
    for (const [channel, role] of (["caller", "agent"] as const).entries()) {
      const said = call.segments
        .filter((segment) => segment.channel === channel && segment.words)
        .map(({ start, end, words }) => ({ start: start * LINE_RATE_HZ, end: end * LINE_RATE_HZ, words }));
      const samples = await readChannel(join(folder, call.audio), channel);
      sides.push({ audio: call.audio, role, speaker: call[role].speaker_id, samples, said });
    }
  }
  return sides;
}
