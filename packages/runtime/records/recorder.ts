import { type Call, type CallEvent, type Cancel, type Clock, type Line, type LineEvents, SAMPLES_PER_MS } from "#core";
import type { AudioChunk } from "#store";
import { AgentTrack } from "./agent-track.ts";
import { FarTrack } from "./far-track.ts";
import { Screen } from "./screen.ts";
import { samplesIn, Tape } from "./tape.ts";

const CUT_EVERY_MS = 500;
/** With more than this still to listen to, perception's silence says nothing about the audio. */
const MAX_BACKLOG_MS = 500;

/** Records one call from beside its line, and hands over each chunk once it has been screened. */
export class Recorder {
  readonly #startMs: number;
  readonly #tape = new Tape();
  readonly #far = new FarTrack(this.#tape);
  readonly #agent = new AgentTrack(this.#tape);
  readonly #screen: Screen;
  #call: Pick<Call, "backlogMs"> | undefined;
  #cancelCut: Cancel;
  /** Perception stops listening at a hang-up, though the line may deliver a while longer. */
  #isListening = true;

  /** It is made just before its call, whose time it shares. */
  constructor(
    private readonly clock: Clock,
    notice: string | undefined,
    private readonly store: (chunk: AudioChunk) => void,
  ) {
    this.#startMs = clock.nowMs();
    this.#screen = new Screen(notice);
    this.#cancelCut = this.#cutSoon();
  }

  /** The line as the call should use it. */
  tapLine(line: Line): Line {
    return {
      send: (samples) => {
        line.send(samples);
        this.#agent.send(samples, this.#now);
      },
      mark: (name) => {
        this.#agent.mark(name, this.#now);
        line.mark(name);
      },
      clear: () => {
        this.#agent.clear(this.#now);
        line.clear();
      },
      press: line.press?.bind(line),
      transfer: line.transfer?.bind(line),
      hangUp: (options) => line.hangUp(options),
    };
  }

  /** The call as its line should report to it. */
  tapCall(call: LineEvents & Pick<Call, "backlogMs">): LineEvents {
    this.#call = call;
    return {
      audio: (samples) => {
        call.audio(samples);
        if (this.#isListening) this.#far.hear(samples, this.#now);
      },
      marked: (name) => {
        this.#agent.marked(name, this.#now);
        call.marked(name);
      },
      key: (key) => call.key(key),
      closed: (fault) => call.closed(fault),
    };
  }

  read(event: CallEvent): void {
    this.#screen.read(event);
    // The next turn may begin before the next cut.
    if (event.type === "speak_end") this.#advance();
    if (event.type === "hang_up" || event.type === "call_end") this.#isListening = false;
    if (event.type !== "call_end") return;
    this.#cancelCut();
    this.#far.finish();
    this.#screen.finish(this.#isKeepingUp);
    this.#cut(event.atMs, true);
  }

  get #nowMs(): number {
    return this.clock.nowMs() - this.#startMs;
  }

  get #now(): number {
    return samplesIn(this.#nowMs);
  }

  get #isKeepingUp(): boolean {
    return (this.#call?.backlogMs ?? 0) <= MAX_BACKLOG_MS;
  }

  #advance(): void {
    this.#far.advance(this.#now);
    this.#screen.advance(this.#isKeepingUp ? this.#far.position / SAMPLES_PER_MS : undefined, this.#nowMs);
  }

  #cutSoon(): Cancel {
    return this.clock.after(CUT_EVERY_MS, () => {
      this.#cancelCut = this.#cutSoon();
      this.#advance();
      this.#cut(this.#screen.finalMs(this.#nowMs), false);
    });
  }

  #cut(untilMs: number, isEnd: boolean): void {
    const position = samplesIn(untilMs);
    this.#agent.writeUntil(position, this.#now);
    for (const chunk of this.#tape.cut(position, this.#screen.mutes, isEnd)) this.store(chunk);
    this.#screen.forgetBefore(this.#tape.start / SAMPLES_PER_MS);
  }
}
