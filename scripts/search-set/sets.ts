import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";

const questions = z.object({
  answerable: z.array(z.tuple([z.string(), z.string()], z.string())),
  unanswerable: z.array(z.string()),
});

export const PARTS = ["development", "test"] as const;

export interface Business extends z.infer<typeof questions> {
  /** The file of its documents. */
  file: string;
}

export async function readBusinesses(part: (typeof PARTS)[number]): Promise<Business[]> {
  const folder = join("scripts/search-set", part);
  const files = (await readdir(folder)).filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
  const read = async (file: string) => questions.parse(parse(await readFile(file.replace(/md$/, "yaml"), "utf8")));
  return Promise.all(files.sort().map(async (file) => ({ file, ...(await read(file)) })));
}
