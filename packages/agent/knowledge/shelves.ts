import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { causeOf } from "#core";

/** In an agent's folder. */
const KNOWLEDGE = "knowledge";
const LEARNED = "learned";
const MAX_FILES = 10_000;

/** Drafts, and what editors and file managers leave behind. */
const LEFT_OUT = /^[._]|^~\$|~$|^(?:thumbs\.db|desktop\.ini)$/i;

/** Files that a call may search or not, all together: an agent's documents, or with `cards` one folder of its cards. */
export interface Shelf {
  /** The agent's name and folder. */
  name: string;
  folder: string;
  cards?: string;
}

export interface ShelfFile {
  path: string;
  /** From knowledge/, with forward slashes. */
  source: string;
  /** Differs once the file has changed. */
  stamp: string;
}

const rootOf = ({ folder, cards }: Shelf) => join(folder, KNOWLEDGE, ...(cards ? [LEARNED, cards] : []));
const isWithin = (path: string, folder: string) => (path + sep).startsWith(folder + sep);

async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  return names.filter((name) => !LEFT_OUT.test(name)).sort();
}

/** A quick look, which reads no file. A folder that cannot be listed counts, so that reading it reports why. */
export async function isStocked(shelf: Shelf): Promise<boolean> {
  return (await namesIn(rootOf(shelf)).catch(() => [""])).some((name) => name !== LEARNED);
}

/** Only what is listed here can be searched or read. Places are compared with links resolved, so none leads off the shelf. */
export async function* filesOn(shelf: Shelf): AsyncIterable<ShelfFile | { problem: string }> {
  const real = (path: string) => realpath(path).catch(() => path);
  const knowledge = join(shelf.folder, KNOWLEDGE);
  const learned = await real(join(knowledge, LEARNED));
  const root = shelf.cards ? join(learned, shelf.cards) : await real(knowledge);
  const seen = new Set<string>();

  async function* visit(path: string): ReturnType<typeof filesOn> {
    if (seen.size > MAX_FILES) return;
    try {
      const place = await realpath(path);
      if (seen.has(place) || (!shelf.cards && isWithin(place, learned))) return;
      if (!isWithin(place, root))
        throw new Error(`this link leads out of ${rootOf(shelf)}. Copy the file here instead.`);
      if (seen.add(place).size > MAX_FILES) throw new Error(`there are more files than the limit of ${MAX_FILES}.`);
      const info = await stat(place);
      if (info.isDirectory()) {
        for (const name of await namesIn(place)) yield* visit(join(path, name));
      } else if (!info.isFile()) {
        throw new Error("this is not an ordinary file.");
      } else if (!shelf.cards || path.endsWith(".md")) {
        const source = relative(knowledge, path).replaceAll(sep, "/");
        yield { path, source, stamp: `${info.ino} ${info.size} ${info.mtimeMs} ${info.ctimeMs}` };
      }
    } catch (error) {
      const isGone = (error as NodeJS.ErrnoException).code === "ENOENT";
      yield { problem: `${path}: ${isGone ? "this leads to no file." : causeOf(error)}` };
    }
  }

  if (await isStocked(shelf)) yield* visit(rootOf(shelf));
}
