import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { download } from "./download.ts";
import type { FileSpec, ModelFile, ModelSpec } from "./manifest.ts";

export interface DownloadProgress {
  model: string;
  doneBytes: number;
  totalBytes: number;
}

export interface StoreOptions {
  modelsDir: string;
  hubUrl: string;
  signal: AbortSignal;
  onProgress?: (progress: DownloadProgress) => void;
}

export function defaultModelsDir(): string {
  const cache = process.env.XDG_CACHE_HOME;
  return join(cache && isAbsolute(cache) ? cache : join(homedir(), ".cache"), "sealine", "models");
}

async function hasHash(path: string, file: FileSpec): Promise<boolean> {
  const hash = createHash("sha256");
  try {
    for await (const block of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(block);
  } catch {
    return false;
  }
  return hash.digest("hex") === file.sha256;
}

/** Hashing takes much of a start, so a note beside the file spares it for as long as the file is untouched. */
async function isIntact(path: string, file: FileSpec): Promise<boolean> {
  const notePath = `${path}.checked`;
  const [stats, noteStats, note] = await Promise.all([
    stat(path).catch(() => undefined),
    stat(notePath).catch(() => undefined),
    readFile(notePath, "utf8").catch(() => undefined),
  ]);
  if (!stats) return false;
  const state = `${file.sha256} ${stats.size} ${stats.ctimeMs}`;
  // File times are coarse, so a change in the tick in which the note was written would not show.
  if (note === state && noteStats && noteStats.mtimeMs > stats.ctimeMs) return true;
  if (!(await hasHash(path, file))) return false;
  // Where the folder cannot be written to, every start hashes.
  await writeFile(notePath, state).catch(() => {});
  return true;
}

/** Finds a model's files, and downloads those that are missing or damaged. */
export async function obtainModel(
  name: string,
  { source, files }: ModelSpec,
  { modelsDir, hubUrl, signal, onProgress }: StoreOptions,
): Promise<Record<string, ModelFile>> {
  const pathOf = (file: FileSpec) =>
    "package" in source
      ? createRequire(import.meta.url).resolve(`${source.package}/${file.path}`)
      : join(modelsDir, name, basename(file.path));

  const missing: FileSpec[] = [];
  for (const file of Object.values(files)) {
    if (!(await ("package" in source ? hasHash : isIntact)(pathOf(file), file))) missing.push(file);
  }

  const totalBytes = missing.reduce((sum, file) => sum + file.bytes, 0);
  let earlierBytes = 0;
  for (const file of missing) {
    if ("package" in source) {
      throw new Error(`${pathOf(file)} does not have the expected SHA-256. Reinstall sealine's dependencies.`);
    }
    const url = `${hubUrl.replace(/\/+$/, "")}/${source.repository}/resolve/${source.revision}/${file.path}`;
    const onBytes = (bytes: number) => onProgress?.({ model: name, doneBytes: earlierBytes + bytes, totalBytes });
    await download(url, pathOf(file), file, { signal, onBytes });
    earlierBytes += file.bytes;
  }
  return Object.fromEntries(
    Object.entries(files).map(([role, file]) => [role, { path: pathOf(file), sha256: file.sha256 }]),
  );
}
