import { randomUUID } from "node:crypto";
import type { Cancel, Clock } from "#core";

export const TOKEN_LIFE_MS = 30_000;

/** Unguessable names that each work once. They are UUIDs, which is all that AudioSocket can carry. */
export class Tokens<Value> {
  readonly #open = new Map<string, { value: Value; cancel: Cancel }>();

  constructor(
    private readonly clock: Clock,
    private readonly onExpiry?: (value: Value) => void,
  ) {}

  issue(value: Value, { lifeMs = TOKEN_LIFE_MS, token = randomUUID() as string } = {}): string {
    const cancel = this.clock.after(lifeMs, () => {
      this.#open.delete(token);
      this.onExpiry?.(value);
    });
    this.#open.set(token, { value, cancel });
    return token;
  }

  redeem(token: string): Value | undefined {
    const entry = this.#open.get(token);
    this.#open.delete(token);
    entry?.cancel();
    return entry?.value;
  }

  clear(): void {
    for (const token of this.#open.keys()) this.redeem(token);
  }
}
