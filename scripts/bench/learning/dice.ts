import { seeded } from "#simulator";

/** Seeded choices. */
export class Dice {
  readonly #next: () => number;
  readonly #decks = new Map<readonly unknown[], unknown[]>();

  constructor(seed: number) {
    this.#next = seeded(seed);
  }

  below(limit: number): number {
    return Math.floor(this.#next() * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }

  /** Draws without putting back, so that every seed gets hard and easy cases in the deck's proportions. */
  deal<Item>(deck: readonly Item[]): Item {
    if (!this.#decks.get(deck)?.length) this.#decks.set(deck, this.shuffled(deck));
    return this.#decks.get(deck)?.pop() as Item;
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.below(10)).join("");
  }
}
