import { isUtf8 } from "node:buffer";
import { chmod, readFile, realpath, rename, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Agent, FileError } from "#agent";
import { type Change, withChanges } from "./front-matter.ts";

export function describeChange({ section, key, value }: Change): string {
  return value === undefined ? `take out ${section}.${key}` : `${section}.${key}: ${value}`;
}

/** Reads bytes in a way that writes them back as they were. */
function codecOf(bytes: Buffer): { text: string; bytesOf(text: string): Buffer } {
  const mark = bytes.subarray(0, 2).toString("hex");
  const encoding = mark === "fffe" || mark === "feff" ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const ordered = (each: Buffer) => (mark === "feff" ? each.swap16() : each);
  return { text: ordered(bytes).toString(encoding), bytesOf: (text) => ordered(Buffer.from(text, encoding)) };
}

/** Writes settings into an agent's agent.md, and leaves every other byte as it is. It returns the file's path. */
export async function applyChanges({ folder }: Pick<Agent, "folder">, changes: readonly Change[]): Promise<string> {
  const file = join(folder, "agent.md");
  const path = await realpath(file);
  const { text, bytesOf } = codecOf(await readFile(path));
  const edited = withChanges(text, changes);
  if (edited === undefined) {
    throw new FileError([
      `${file}: it is left as it was, since other settings would have changed too. Make these changes by hand: ${changes.map(describeChange).join("; ")}.`,
    ]);
  }
  // The file is replaced whole, so a full disk cannot leave half of it.
  const draft = `${path}.${process.pid}.new`;
  await writeFile(draft, bytesOf(edited), { mode: 0o600 });
  await chmod(draft, (await stat(path)).mode);
  await rename(draft, path);
  return file;
}
