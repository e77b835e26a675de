import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import { writeAtomically } from "#inference";
import { type Encoding, encodingOf } from "./encoding.ts";
import type { MiniLm } from "./minilm-model.ts";

/** Encodes each text once, and keeps the results in a file if it is given one. The file holds none of the text. */
export class EncodingCache {
  #known = new Map<string, Encoding>();
  #used = new Set<string>();
  #isSaved = true;

  private constructor(
    private readonly model: MiniLm,
    private readonly file: string | undefined,
  ) {}

  /** A file that is missing or damaged only costs time, as does one that cannot be written. */
  static async open(model: MiniLm, file?: string): Promise<EncodingCache> {
    const cache = new EncodingCache(model, file);
    const saved =
      file &&
      (await readFile(file)
        .then(deserialize)
        .catch(() => undefined));
    if (saved instanceof Map) cache.#known = saved;
    return cache;
  }

  async encode(text: string): Promise<Encoding> {
    const key = createHash("sha256").update(text).digest("base64");
    this.#isSaved &&= this.#known.has(key);
    const encoding = this.#known.get(key) ?? (await encodingOf(this.model, text));
    this.#known.set(key, encoding);
    this.#used.add(key);
    return encoding;
  }

  /** Forgets every text that has not been asked for since the last time. */
  prune(): void {
    this.#isSaved &&= this.#used.size === this.#known.size;
    this.#known = new Map([...this.#known].filter(([key]) => this.#used.has(key)));
    this.#used = new Set();
  }

  async save(): Promise<void> {
    if (this.#isSaved || !this.file) return;
    this.#isSaved = true;
    await writeAtomically(this.file, (path) => writeFile(path, serialize(this.#known))).catch(() => {});
  }
}
