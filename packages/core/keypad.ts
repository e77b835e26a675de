import type { Expectation } from "#language";
import type { Cancel, Clock } from "./clock.ts";
import type { Keyed } from "./events.ts";

const MAX_KEYS = 64;
/** A carrier reports a key once it is released, which can be this long after its tone was heard. */
const REPORT_LAG_MS = 1500;

/** Gathers key presses into entries. One ends at #, at the length that was asked for, or when the keys stop. */
export class Keypad {
  #keys = "";
  #cancel: Cancel | undefined;
  /** Tones that the carrier may yet report too. Once it has reported a key, tones no longer count. */
  #tones: { key: string; atMs: number }[] = [];
  #carrierReports = false;

  constructor(
    private readonly clock: Clock,
    private readonly keyMs: number,
    private readonly emit: (event: Keyed) => void,
  ) {}

  /** A key that the carrier reports. */
  press(key: string, expected: Expectation): void {
    this.#carrierReports = true;
    const heard = this.#tones.findIndex((tone) => tone.key === key && this.clock.nowMs() - tone.atMs < REPORT_LAG_MS);
    if (heard >= 0) this.#tones.splice(0, heard + 1);
    else this.#take(key, expected);
  }

  hearTone(key: string, expected: Expectation): void {
    if (this.#carrierReports) return;
    this.#tones = [...this.#tones.slice(-MAX_KEYS), { key, atMs: this.clock.nowMs() }];
    this.#take(key, expected);
  }

  close(): void {
    this.#cancel?.();
  }

  #take(key: string, { kind, length = MAX_KEYS }: Expectation): void {
    // Callers often add a # to a number that was already complete.
    if (key === "#" && this.#keys === "") return;
    this.close();
    if (key !== "#") this.#keys += key;
    if (key === "#" || kind === "yes_no" || kind === "choice" || this.#keys.length >= length) {
      this.#finish();
      return;
    }
    this.#cancel = this.clock.after(this.keyMs, () => this.#finish(this.keyMs));
    this.emit({ type: "key_press" });
  }

  #finish(quietMs?: number): void {
    const keys = this.#keys;
    this.#keys = "";
    this.emit({ type: "keys", keys, quietMs });
  }
}
