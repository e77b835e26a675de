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
});

export type LabelledClip = z.infer<typeof entry> & { samples: Float32Array };

/** Reads the clips that a folder's index.jsonl lists. */
export async function readClips(folder: string): Promise<LabelledClip[]> {
  const lines = (await readFile(join(folder, "index.jsonl"), "utf8")).split("\n").filter((line) => line.trim());
  const clips: LabelledClip[] = [];
  for (const line of lines) {
    const clip = entry.parse(JSON.parse(line));
    clips.push({ ...clip, samples: await readChannel(join(folder, clip.audio), 0) });
  }
  return clips;
}
