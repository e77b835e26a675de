import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { readChannel } from "#runtime";

const entry = z.object({
  audio: z.string(),
  label: z.string().default(""),
  text: z.string().default(""),
  kind: z.string().default(""),
  speaker: z.coerce.string().default(""),
  author: z.string().default(""),
});

/** Each FLAC decoder's memory sets off a garbage collection, and decoders that start together share one. */
const AT_ONCE = 50;

export type LabelledClip = z.infer<typeof entry> & { samples: Float32Array };

/** Reads the clips that a folder's index.jsonl lists. */
export async function readClips(folder: string): Promise<LabelledClip[]> {
  const lines = (await readFile(join(folder, "index.jsonl"), "utf8")).split("\n").filter((line) => line.trim());
  const clips: LabelledClip[] = [];
  const read = async (line: string) => {
    const clip = entry.parse(JSON.parse(line));
    return { ...clip, samples: await readChannel(join(folder, clip.audio), 0) };
  };
  while (lines.length > 0) clips.push(...(await Promise.all(lines.splice(0, AT_ONCE).map(read))));
  return clips;
}
