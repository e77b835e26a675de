import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stringify } from "yaml";

async function writePage(path: string, frontMatter: object, body: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `---\n${stringify(frontMatter)}---\n${body}\n`);
}

/** Writes an agent with these settings and at most one skill, and gives its folder. */
export async function writeAgent(folder: string, settings: object, skill?: { name: string }): Promise<string> {
  await writePage(join(folder, "agent.md"), settings, "You answer the phone at a bank.");
  if (skill) await writePage(join(folder, "skills", skill.name, "SKILL.md"), skill, "");
  return folder;
}
