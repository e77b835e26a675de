import { existsSync } from "node:fs";
import { readdir, readFile, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { FileError, readText } from "#agent";
import { causeOf } from "#core";
import { writeAtomically } from "#inference";
import {
  CAMPAIGNS,
  cardFile,
  cardIdOf,
  changeIn,
  correctCard,
  type FullCard,
  inTurn,
  isSummary,
  type Place,
  problemsIn,
  readCard,
  type Shelf,
  summariesOf,
  summaryFile,
  summaryFilesOf,
} from "#learning";
import type { Db } from "#store";

const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);
const isCard = (name: string) => /^[^._].*\.md$/.test(name) && name !== "summary.md";

/**
 * The cards as files. The database holds what is true, so a folder may be stale, read-only, or one of several. What a
 * person changes in a file goes to the database before the file is written again.
 */
export class CardFolder {
  readonly #inTurn = inTurn();
  /** Each file's time and size when it was last read or written. */
  readonly #versions = new Map<string, string>();
  /** The files that could not be read, and so must not be overwritten. */
  readonly #faulty = new Set<string>();
  readonly #written = new Map<string, FullCard>();
  #isReadOnly = false;

  constructor(
    private readonly db: Db,
    private readonly shelf: Shelf,
    readonly path: string,
    private readonly onProblem: (message: string) => void,
  ) {}

  /** Takes in the corrections to one company's files, or to all. */
  read(company?: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.shelf.refresh();
      const found = new Set<string>();
      for (const group of company ? [company] : await namesIn(this.path)) {
        const names = group === CAMPAIGNS || /^\+\d+$/.test(group) ? await namesIn(join(this.path, group)) : [];
        for (const name of names.filter(isCard)) found.add(`${group}/${name}`);
      }
      for (const file of found) await this.#take(file);
      for (const [id, { card }] of company ? [] : this.#written) if (!found.has(card.file)) this.#written.delete(id);
      await this.shelf.refresh();
    });
  }

  /** Writes the cards that have changed, and the summaries above them. */
  write(): Promise<void> {
    return this.#inTurn(async () => {
      const { shelf } = this;
      await shelf.refresh();
      const changed = [
        ...[...shelf.cards.values()].filter((each) => this.#written.get(each.card.id) !== each),
        ...[...this.#written.values()].filter(({ card }) => !shelf.cards.has(card.id)),
      ];
      if (changed.length === 0) return;
      for (const { card } of changed) await this.#writeCard(card.id, card.file);
      const summaries = summariesOf([...shelf.cards.values()], changed);
      for (const summary of summaries) await this.#save(summary.file, summaryFile(summary));
      const saved = new Set(summaries.map(({ file }) => file));
      for (const file of changed.flatMap(summaryFilesOf)) if (!saved.has(file)) await this.#remove(file);
      const folder = { agent: shelf.agent, folder: resolve(this.path) };
      await this.db
        .insertInto("card_folders")
        .values(folder)
        .onConflict((conflict) => conflict.column("agent").doUpdateSet(folder))
        .execute();
    });
  }

  async #writeCard(id: string, file: string): Promise<void> {
    if (await this.#take(file)) await this.shelf.refresh();
    const latest = this.shelf.cards.get(id);
    if (!latest) {
      this.#written.delete(id);
      return this.#remove(file);
    }
    this.#written.set(id, latest);
    // A file from another database holds lessons that this one could not write again.
    const isForeign = this.shelf.untaught.has(id) && /^ +> \d+ call/m.test(await this.#textOf(file));
    if (this.#faulty.has(file) || isForeign) return;
    const version = await this.#save(file, cardFile(latest));
    if (version) this.#versions.set(file, version);
  }

  /** Whether the file has changed since it was last seen. */
  async #take(file: string): Promise<boolean> {
    const path = join(this.path, file);
    const version = await versionOf(path);
    if (!version) this.#faulty.delete(file);
    if (!version || version === this.#versions.get(file)) return false;
    try {
      await this.#correct(file, await readText(path));
      this.#faulty.delete(file);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.#faulty.add(file);
      this.onProblem(`${error.message} The file is left as it is, and its changes are not used yet.`);
    }
    this.#versions.set(file, version);
    return true;
  }

  async #correct(file: string, text: string): Promise<void> {
    const { agent, cards, gone } = this.shelf;
    const company = dirname(file) === CAMPAIGNS ? null : dirname(file);
    const place: Place = { agent, company, name: basename(file, ".md") };
    const id = cardIdOf(place);
    const card = cards.get(id)?.card;
    const read = readCard(text);
    const problems = problemsIn(read.lines).map(
      ({ line, problem }) => `${join(this.path, file)}:${line.at}: ${problem}`,
    );
    if (problems.length > 0) throw new FileError(problems);
    const change = changeIn(read, card);
    const isChanged = change.add.length + change.remove.length > 0;
    if (gone.has(id) && change.add.length === 0) {
      await this.#remove(file);
      const standing = [...cards.values()].flatMap(summaryFilesOf);
      const shared = (await namesIn(join(this.path, "errands"))).map((name) => `errands/${name}`);
      for (const summary of [`${company}/summary.md`, ...shared])
        if (!standing.includes(summary) && isSummary(await this.#textOf(summary))) await this.#remove(summary);
    } else if (isChanged || (!card && read.lines.length > 0)) await correctCard(this.db, place, change);
    this.#written.delete(id);
  }

  #textOf(file: string): Promise<string> {
    return readFile(join(this.path, file), "utf8").catch(() => "");
  }

  /** Resolves with the version that it wrote, if it had to and could. */
  async #save(file: string, text: string): Promise<string | undefined> {
    if ((await this.#textOf(file)) === text) return undefined;
    let version: string | undefined;
    await writeAtomically(join(this.path, file), async (part) => {
      await writeFile(part, text);
      version = await versionOf(part);
    }).catch((error) => this.#cannotWrite(error));
    return version;
  }

  async #remove(file: string): Promise<void> {
    const path = join(this.path, file);
    if (!existsSync(path)) return;
    await rm(path, { force: true }).catch((error) => this.#cannotWrite(error));
    // A folder's name is a phone number. It stays only if something else is in it.
    await rmdir(dirname(path)).catch(() => {});
  }

  #cannotWrite(error: unknown): void {
    if (!this.#isReadOnly)
      this.onProblem(
        `Cannot write the cards to ${this.path}: ${causeOf(error)}. They are in the database, and calls use them.`,
      );
    this.#isReadOnly = true;
  }
}

async function versionOf(path: string): Promise<string | undefined> {
  const file = await stat(path).catch(() => undefined);
  return file && `${file.mtimeMs} ${file.size}`;
}
