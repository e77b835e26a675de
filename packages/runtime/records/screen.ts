import type { AnsweredBy, CallEvent } from "#core";
import { SECRET_PLACEHOLDER } from "#language";
import { LONGEST_ROUND_TRIP_MS } from "./agent-track.ts";
import { AGENT, type Channel, FAR, type Mute } from "./tape.ts";

/** Perception reports a word, and a carrier a key, at most this long after it began. */
const REPORT_MS = 2500;
/** A key's tone can outlast its report. */
const TONE_MS = 500;
/** What the agent says can come back for this long. */
const ECHO_MS = LONGEST_ROUND_TRIP_MS + 200;
/** Audio that has had no verdict for this long is muted, which bounds the memory that waits. */
const LONGEST_WAIT_MS = 120_000;

/** A number is that of an utterance with a secret in it. */
type Reason = "untold" | "asked" | "pressing" | number;

const hasSecret = (text: string) => text.search(SECRET_PLACEHOLDER) >= 0;

/**
 * Follows a call's log, and says how much of its recording may be stored and what must be silence in it: secrets, and
 * anybody who has not been told of the recording. Audio that nothing has vouched for is never stored as it is.
 */
export class Screen {
  mutes: Mute[] = [];

  /** No secret can still come to light before this. */
  #screenedMs = 0;
  #turn = { fromMs: 0, isSpeaking: false, isKeying: false, isSecret: false, hidesDigits: false };
  /** Mutes that have no end yet. */
  readonly #open = new Map<Reason, Mute>();
  #party: AnsweredBy | undefined;
  #isOutbound = false;

  /** With no `notice`, the far end is known to have agreed. */
  constructor(private readonly notice: string | undefined) {
    if (notice !== undefined) this.#mute("untold", [FAR], 0);
  }

  /** `heardMs` is how far perception has listened to the far end, if that is known. */
  advance(heardMs: number | undefined, nowMs: number): void {
    if (heardMs !== undefined && !this.#isInTurn) this.#screenedMs = Math.max(this.#screenedMs, heardMs - REPORT_MS);
    if (nowMs - this.#screenedMs > LONGEST_WAIT_MS) this.#screenedMs = this.#muteUnscreened(nowMs - LONGEST_WAIT_MS);
  }

  /** The recording is final up to here. */
  finalMs(nowMs: number): number {
    const untold = this.#open.get("untold");
    const mayBeMenu = untold && this.#isOutbound && (this.#party ?? "menu") === "menu";
    return Math.min(this.#screenedMs, mayBeMenu ? Math.max(untold.fromMs, nowMs - LONGEST_WAIT_MS) : Infinity);
  }

  /** The call is over, and an open turn will get no verdict. */
  finish(hasHeardAll: boolean): void {
    if (this.#isInTurn || !hasHeardAll) this.#muteUnscreened(Infinity);
  }

  forgetBefore(ms: number): void {
    this.mutes = this.mutes.filter(({ toMs }) => toMs > ms);
  }

  read(event: CallEvent): void {
    const { atMs } = event;
    switch (event.type) {
      case "call_start":
        this.#isOutbound = event.errand !== undefined;
        break;
      case "speak_start":
      case "speak_resume":
        this.#takePart({ isSpeaking: true }, "", atMs);
        break;
      case "partial":
      case "speak_pause":
        this.#takePart({ isSpeaking: true, hidesDigits: event.text.endsWith("#") }, event.text, atMs);
        break;
      case "speak_end":
        // Digits that were kept back have had no verdict, if the turn's words came to nothing.
        this.#turn.isSecret ||= this.#turn.hidesDigits && event.text === "";
        this.#takePart({ isSpeaking: false, hidesDigits: false }, event.text, atMs);
        break;
      case "key_press":
        this.#takePart({ isKeying: true }, "", atMs);
        break;
      case "keys":
        this.#takePart({ isKeying: false }, event.keys, atMs);
        break;
      case "listen":
        // An answer that was misheard has no placeholder, and can still be made out by ear.
        if (event.expected.secret) this.#mute("asked", [FAR], atMs);
        else this.#unmute("asked", atMs);
        break;
      case "fault":
        if (event.part === "perception") this.mutes.push({ channels: [FAR], fromMs: 0, toMs: atMs + REPORT_MS });
        break;
      case "utterance":
        if (hasSecret(event.text)) this.#mute(event.utterance, [FAR, AGENT], atMs);
        break;
      case "utterance_end":
        this.#unmute(event.utterance, atMs + ECHO_MS);
        if (this.notice && !event.cut && event.heard.includes(this.notice)) this.#unmute("untold", atMs);
        break;
      case "answered":
        // Whoever spoke last is somebody new. The first to answer may have been told while they were silent.
        if (this.#party !== undefined || (event.by !== "person" && !this.#open.has("untold")))
          this.#startUntold(this.#turn.fromMs, this.#turn.fromMs);
        this.#party = event.by;
        break;
      case "choice":
        // A menu is nobody, and needs no telling.
        if (this.#party === "menu") this.#startUntold(0, atMs);
        if (hasSecret(event.keys ?? "")) this.#mute("pressing", [FAR], atMs);
        break;
      case "pressed":
        this.#unmute("pressing", atMs + ECHO_MS);
        break;
      default:
    }
  }

  get #isInTurn(): boolean {
    return this.#turn.isSpeaking || this.#turn.isKeying;
  }

  #takePart(change: { isSpeaking?: boolean; isKeying?: boolean; hidesDigits?: boolean }, text: string, atMs: number) {
    const turn = this.#turn;
    if (!this.#isInTurn) turn.fromMs = this.#screenedMs;
    Object.assign(turn, change, { isSecret: turn.isSecret || hasSecret(text) });
    if (this.#isInTurn || !turn.isSecret) return;
    this.#muteUnscreened(atMs + TONE_MS);
    turn.isSecret = false;
  }

  #muteUnscreened(toMs: number): number {
    this.mutes.push({ channels: [FAR], fromMs: this.#screenedMs, toMs });
    return toMs;
  }

  #startUntold(lastEndedMs: number, fromMs: number): void {
    if (this.notice === undefined) return;
    this.#unmute("untold", lastEndedMs);
    this.#mute("untold", [FAR], fromMs);
  }

  #mute(reason: Reason, channels: Channel[], fromMs: number): void {
    if (this.#open.has(reason)) return;
    const mute = { channels, fromMs, toMs: Infinity };
    this.#open.set(reason, mute);
    this.mutes.push(mute);
  }

  #unmute(reason: Reason, toMs: number): void {
    const mute = this.#open.get(reason);
    if (mute) mute.toMs = toMs;
    this.#open.delete(reason);
  }
}
