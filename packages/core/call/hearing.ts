import { type Expectation, notableTerms } from "#language";
import type { Cancel } from "../clock.ts";
import type { Keyed } from "../events.ts";
import { Keypad } from "../keypad.ts";
import type { Listener, Percept } from "../ports.ts";
import { type Context, NO_CONTEXT } from "../speech-ports.ts";
import type { Session } from "./parts.ts";

/** Perception runs on audio time, so a turn would stay open for ever on a line that stopped delivering. */
const AUDIO_STALL_MS = 1500;
const MAX_RECENT_TERMS = 30;

/** A call's ears: perception and the keypad, both kept up with the conversation. */
export class Hearing {
  readonly listener: Listener;
  readonly #keypad: Keypad;
  #context = NO_CONTEXT;
  #audioArrived = false;
  #cancelStallWatch: Cancel | undefined;

  constructor(
    private readonly session: Session,
    private readonly isLive: () => boolean,
  ) {
    this.listener = session.perception((event) => this.#perceive(event));
    this.#steer({ vocabulary: session.info.vocabulary, ...(session.info.errand && { isErrand: true }) });
    this.#keypad = new Keypad(session.clock, session.rules.limits.keyMs, (event) => this.#perceive(event));
    this.#watchForStall();
  }

  audio(samples: Float32Array): void {
    this.#audioArrived = true;
    if (this.isLive()) this.listener.hear(samples);
  }

  key(key: string): void {
    if (this.isLive()) this.#keypad.press(key, this.#context.expected);
  }

  expect(expected: Expectation): void {
    this.#steer({ expected });
    this.session.vault.expect(expected);
  }

  /** Names and rare words that one side has said are likely to come again. */
  remember(text: string): void {
    const terms = notableTerms(text);
    const earlier = this.#context.recent.filter((term) => !terms.includes(term));
    if (terms.length > 0) this.#steer({ recent: [...earlier, ...terms].slice(-MAX_RECENT_TERMS) });
  }

  close(): void {
    this.#cancelStallWatch?.();
    this.listener.close();
    this.#keypad.close();
  }

  #perceive(event: Percept | Keyed): void {
    if (event.type !== "key_tone") this.session.dispatch(this.session.vault.screen(event));
    else if (this.isLive()) this.#keypad.hearTone(event.key, this.#context.expected);
  }

  #steer(change: Partial<Context>): void {
    this.#context = { ...this.#context, ...change };
    this.listener.steer(this.#context);
  }

  #watchForStall(): void {
    this.#cancelStallWatch = this.session.clock.after(AUDIO_STALL_MS, () => {
      this.#watchForStall();
      if (!this.#audioArrived) this.listener.flush();
      this.#audioArrived = false;
    });
  }
}
