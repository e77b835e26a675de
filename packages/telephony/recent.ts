const CAPACITY = 20_000;

/** The latest ids, for telling a webhook that comes again from a new one. */
export class Recent {
  readonly #ids = new Set<string>();

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  add(id: string): void {
    this.#ids.add(id);
    const [oldest = id] = this.#ids;
    if (this.#ids.size > CAPACITY) this.#ids.delete(oldest);
  }
}
