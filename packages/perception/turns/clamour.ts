import { WINDOW_MS } from "../activity.ts";

/** Nobody speaks for this long without a word. */
const WORDLESS_MS = 1200;
const OVER_AFTER_QUIET_MS = 2000;

/** Notices a lasting or repeated noise that passes for speech, such as barking. It would keep the agent quiet. */
export class Clamour {
  /** While it is, only words show that someone speaks. */
  isOn = false;
  #wordlessMs = 0;
  #quietMs = 0;

  hear(isSpeech: boolean): void {
    this.#quietMs = isSpeech ? 0 : this.#quietMs + WINDOW_MS;
    if (isSpeech) this.#wordlessMs += WINDOW_MS;
    else if (this.#quietMs >= OVER_AFTER_QUIET_MS) this.#clear();
  }

  /** Time alone proves nothing, since some recognisers give no words until a pause. */
  recognized(text: string): void {
    if (text) this.#clear();
    else this.isOn = this.#wordlessMs >= WORDLESS_MS;
  }

  #clear(): void {
    this.isOn = false;
    this.#wordlessMs = 0;
  }
}
