import { sleep } from "#core";
import { Playback } from "#telephony";
import type { FarEnd, Link } from "../far-end.ts";
import { FRAME_SAMPLES } from "../levels.ts";
import { Call } from "./call.ts";
import { MediaStream } from "./stream.ts";
import { afterwardsOf, readTwiml, type Verb, type VerbNamed } from "./twiml.ts";
import { newSid, Unanswered } from "./webhooks.ts";

const KEY_MS = 250;
const PAUSES_MS: Record<string, number> = { w: 500, W: 1000 };
/** From an update to the first of its verbs. */
const UPDATE_MS = 200;
const APPLICATION_ERROR: Verb[] = [
  { name: "Say", text: "We are sorry, an application error has occurred." },
  { name: "Hangup" },
];

function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve())));
}

function join(one: FarEnd, other: FarEnd): void {
  const [toOne, toOther] = [new Playback(() => {}), new Playback(() => {})];
  const linkOf = (heard: Playback, said: Playback, peer: FarEnd): Link => ({
    exchange(frame) {
      said.add(frame);
      return heard.play(FRAME_SAMPLES);
    },
    key: (key) => peer.emit("key", key),
  });
  one.link = linkOf(toOne, toOther, other);
  other.link = linkOf(toOther, toOne, one);
}

/** Runs TwiML on an answered call, verb by verb. */
export class Script {
  /** Resolves when no verb is running and no stream is open. */
  finished: Promise<unknown> = Promise.resolve();
  #document = new AbortController();
  /** A stream that an update has ended, and whose "stop" is still to come. */
  #lingering: MediaStream | undefined;

  constructor(
    private readonly call: Call,
    private readonly farEnd: FarEnd,
    private readonly options: { latencyMs?: number; onStream?(): void } = {},
  ) {
    call.script = this;
    call.over.addEventListener("abort", () => this.#document.abort());
  }

  /** The call ends with the document, unless another replaces it. */
  start(load: (signal: AbortSignal) => Promise<Verb[]>): void {
    this.#document.abort();
    this.#document = new AbortController();
    const { signal } = this.#document;
    this.finished = this.finished.then(async () => {
      if (!signal.aborted && !this.call.over.aborted) {
        const last = await this.#run(await load(signal), signal);
        if (!signal.aborted) this.farEnd.hangUp(afterwardsOf(last));
      }
      if (this.call.over.aborted) await this.#lingering?.stop();
    });
  }

  replace(twiml: string): void {
    const verbs = readTwiml(twiml);
    this.start((signal) => sleep(this.call.network.clock, UPDATE_MS, signal).then(() => verbs));
  }

  async fetch(url: string, params?: Record<string, string>): Promise<Verb[]> {
    try {
      return readTwiml(await this.call.post(url, params));
    } catch (error) {
      if (!(error instanceof Unanswered)) this.call.violate(error);
      return APPLICATION_ERROR;
    }
  }

  /** Returns the last verb that ran. */
  async #run(verbs: Verb[], signal: AbortSignal): Promise<Verb | undefined> {
    for (const verb of verbs) {
      if (signal.aborted || verb.name === "Hangup" || verb.name === "Reject") return verb;
      let next: Verb[] | undefined;
      if (verb.name === "Say") this.farEnd.emit("say", verb.text);
      else if (verb.name === "Play") await this.#play(verb.digits, signal);
      else if (verb.name === "Connect") await this.#stream(verb.children[0].url, signal);
      else if (verb.name === "Gather") next = await this.#gather(verb, signal);
      else next = await this.#dial(verb, signal);
      this.farEnd.link = undefined;
      if (next) return this.#run(next, signal);
    }
    return verbs.at(-1);
  }

  async #play(digits: string, signal: AbortSignal): Promise<void> {
    for (const key of digits) {
      await sleep(this.call.network.clock, PAUSES_MS[key] ?? KEY_MS, signal);
      if (!signal.aborted && !(key in PAUSES_MS)) this.farEnd.emit("key", key);
    }
  }

  async #stream(url: string, signal: AbortSignal): Promise<void> {
    const { call } = this;
    const { clock, webhooks, accountSid, faults, random } = call.network;
    const open = async () => {
      const stream = new MediaStream(await webhooks.open(call.servers, url), {
        clock,
        accountSid,
        callSid: call.sid,
        streamSid: newSid("MZ"),
        latencyMs: this.options.latencyMs ?? 0,
        onViolation: (message) => call.violate(message),
      });
      this.farEnd.link = stream;
      this.options.onStream?.();
      void stream.roundTrip().then(() => lingering?.stop());
      return stream;
    };
    const lingering = this.#lingering;
    const stream = await clock.job(open()).catch((error: unknown) => {
      if (!(error instanceof Unanswered)) call.violate(error);
      void lingering?.stop();
    });
    if (!stream) return;
    await Promise.race([stream.closed, aborted(signal)]);
    this.farEnd.link = undefined;
    if (signal.aborted && !call.over.aborted && random() < faults.lateStops) this.#lingering = stream;
    else await stream.stop();
  }

  async #gather({ action, numDigits, timeout, children }: VerbNamed<"Gather">, signal: AbortSignal) {
    const full = new AbortController();
    let digits = "";
    this.farEnd.link = {
      key(key) {
        if (!full.signal.aborted && key !== "#") digits += key;
        if (key === "#" || digits.length >= numDigits) full.abort();
      },
    };
    for (const { text } of children) if (!full.signal.aborted) this.farEnd.emit("say", text);
    await sleep(this.call.network.clock, timeout * 1000, AbortSignal.any([signal, full.signal]));
    return digits && !signal.aborted ? this.fetch(action, { Digits: digits }) : undefined;
  }

  async #dial({ text = "", children, action, callerId, timeout }: VerbNamed<"Dial">, signal: AbortSignal) {
    const { network, setup } = this.call;
    const noun: { text: string; url?: string; sendDigits?: string } = children?.[0] ?? { text };
    const leg = new Call(network, {
      ...setup,
      from: callerId ?? setup.from,
      to: noun.text,
      direction: "outbound-dial",
      onStatus: undefined,
    });
    void aborted(signal).then(() => leg.end());
    void this.#lingering?.stop();

    const recipient = await leg.ring(network.whoIsAt(noun.text), timeout * 1000);
    const isJoined = recipient !== undefined && (await new Script(leg, recipient).#screen(noun));
    if (isJoined) {
      join(this.farEnd, recipient);
      await aborted(leg.over);
    }
    leg.end();
    // The action is requested when the caller hangs up too, but not when an update takes the call away.
    if (!action || network.closing.aborted || (signal.aborted && !this.call.over.aborted)) return undefined;
    return this.fetch(action, { DialCallSid: leg.sid, DialCallStatus: leg.status, DialBridged: String(isJoined) });
  }

  /** What the recipient of a transfer goes through first. True if they are then to be joined to the caller. */
  async #screen({ url, sendDigits = "" }: { url?: string; sendDigits?: string }): Promise<boolean> {
    const { over } = this.call;
    await this.#play(sendDigits, over);
    const last = url && !over.aborted ? await this.#run(await this.fetch(url), over) : undefined;
    return last?.name !== "Hangup" && !over.aborted;
  }
}
