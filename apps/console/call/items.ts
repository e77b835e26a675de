import { type CallEvent, type Json, type ThinkerName, type ToolResult, tokenOf, type Usage } from "#core";
import { inWords } from "../ui/format.ts";

type Of<Type> = Extract<CallEvent, { type: Type }>;

type Fields = { text: string } & (
  | { kind: "words"; fate: "open" | "turn" | "ignored"; confidence?: number; isFirst: boolean }
  | { kind: "keys" }
  | { kind: "sound" }
  | { kind: "note"; isFault: boolean }
  /** `request` is the id of the round that wrote it, if a model did. */
  | { kind: "heard"; request?: number; generation?: number; isCut?: boolean }
  | { kind: "unheard"; request?: number; generation?: number; isSuperseded: boolean }
  | { kind: "thought"; request?: number; isCut: boolean; isSuperseded?: boolean; resumes?: number }
  | { kind: "tool"; request?: number; args: Json; result?: ToolResult; gate?: "refused" | "repeated" }
  | {
      kind: "round";
      generation: number;
      thinker: ThinkerName;
      /** The place in the log of its request to a model, and which of the call's requests that is, from 1. */
      request?: { index: number; number: number };
      firstTokenMs?: number;
      usage?: Usage;
      error?: string;
      how?: Of<"generation_end">["how"];
    }
);

/** `id` is the place in the log of the event that began it. */
export interface Span {
  id: number;
  fromMs: number;
  toMs: number;
}

/** Something that happened in a call. */
export type Item = Span & Fields;
export type ItemOf<Kind> = Extract<Item, { kind: Kind }>;

const wordsOf = (text: string) => text.split(" ").filter(Boolean);

function noteOf(event: CallEvent): string | undefined {
  switch (event.type) {
    case "answered":
      return event.by === "hold" ? "On hold" : `Answered by ${event.by === "voicemail" ? "" : "a "}${event.by}`;
    case "choice":
      return event.keys && `Pressed ${event.keys}${event.option ? ` for ${event.option}` : ""}`;
    case "verified":
      return "Caller verified";
    case "opt_out":
      return "Asked not to be called again";
    case "transfer_start":
      return `Ringing ${event.to}`;
    case "transfer_end":
      return event.connected ? "Connected" : (event.error ?? "Nobody answered");
    case "verdict":
      return `${inWords(event.status)}: ${event.summary}`;
    case "stop":
      return "Stopped by an operator";
    case "call_end":
      return `Call ended: ${inWords(event.outcome).toLowerCase()}`;
    default:
      return undefined;
  }
}

function faultOf(event: CallEvent): string | undefined {
  switch (event.type) {
    case "fault":
      return `The ${event.part} failed: ${event.cause}`;
    case "withhold":
      return `Withheld: ${event.reason}`;
    case "restart":
      return event.cause && `The fallback model took over: ${event.cause}`;
    case "round_end":
    case "pressed":
      return event.error;
    default:
      return undefined;
  }
}

/** Reads a log once, from start to end. */
class Reader {
  readonly items: Item[] = [];
  /** Items that have not ended yet. */
  readonly open = new Set<Item>();
  #index = 0;
  #nowMs = 0;

  /** The far end's turn is split at its pauses, each phrase with the number of words that came before it. */
  #phrases: { item: ItemOf<"words">; firstWord: number }[] = [];
  #endedPhrases: ItemOf<"words">[] = [];
  #wordsAtPause = 0;
  #keys: Item | undefined;
  readonly #backgrounds = new Map<string, Item>();

  readonly #generations = new Map<number, (ItemOf<"round"> | ItemOf<"thought">)[]>();
  readonly #superseded = new Set<number | undefined>();
  #round: ItemOf<"round"> | undefined;
  /** When the round last gave any sign, which is when its next thought began. */
  #signMs = 0;
  #requests = 0;
  #thought: ItemOf<"thought"> | undefined;
  /** The thought that the next one would carry on from. */
  #lastThought: ItemOf<"thought"> | undefined;
  readonly #runs = new Map<number, ItemOf<"tool">>();

  readonly #utterances = new Map<number, { event: Of<"utterance">; request?: number; heard?: ItemOf<"heard"> }>();
  #heldSinceMs: number | undefined;

  read(event: CallEvent, index: number): void {
    this.#index = index;
    this.#nowMs = event.atMs;
    this.#listen(event);
    this.#think(event);
    this.#speak(event);
    const [note, fault] = [noteOf(event), faultOf(event)];
    if (note || fault) this.#add({ kind: "note", text: note || fault || "", isFault: !note });
  }

  #add<Given extends Fields>(fields: Given, fromMs = this.#nowMs): ItemOf<Given["kind"]> {
    const item: Item = { ...fields, id: this.#index, fromMs, toMs: this.#nowMs };
    this.items.push(item);
    return item as ItemOf<Given["kind"]>;
  }

  #begin<Given extends Fields>(fields: Given, fromMs?: number): ItemOf<Given["kind"]> {
    const item = this.#add(fields, fromMs);
    this.open.add(item);
    return item;
  }

  #end(item: Item | undefined, atMs = this.#nowMs): void {
    if (item && this.open.delete(item)) item.toMs = Math.max(item.fromMs, atMs);
  }

  #beginPhrase(firstWord: number): void {
    this.#phrases.push({
      item: this.#begin({ kind: "words", text: "", fate: "open", isFirst: firstWord === 0 }),
      firstWord,
    });
  }

  /** Each text holds the whole turn so far, and may revise its earlier words. */
  #spread(text: string): void {
    if (this.#phrases.length === 0) this.#beginPhrase(0);
    const words = wordsOf(text);
    for (const [place, { item, firstWord }] of this.#phrases.entries())
      item.text = words.slice(firstWord, this.#phrases[place + 1]?.firstWord).join(" ");
  }

  #listen(event: CallEvent): void {
    const phrase = this.#phrases.at(-1);
    switch (event.type) {
      case "speak_start":
        if (!phrase) this.#beginPhrase(0);
        break;
      case "speak_resume":
        if (phrase && this.#wordsAtPause > phrase.firstWord) this.#beginPhrase(this.#wordsAtPause);
        else if (phrase) this.open.add(phrase.item);
        break;
      case "partial":
        this.#spread(event.text);
        break;
      case "speak_pause":
        this.#spread(event.text);
        this.#wordsAtPause = wordsOf(event.text).length;
        this.#end(this.#phrases.at(-1)?.item);
        break;
      case "speak_end":
        this.#spread(event.text);
        this.#endedPhrases = this.#phrases.splice(0).map(({ item }) => item);
        this.#wordsAtPause = 0;
        for (const item of this.#endedPhrases) {
          this.#end(item);
          item.toMs = Math.max(item.fromMs, Math.min(item.toMs, event.atMs - (event.quietMs ?? 0)));
          Object.assign(item, { fate: "ignored", confidence: event.confidence });
        }
        break;
      case "turn":
        for (const item of event.text ? this.#endedPhrases : []) item.fate = "turn";
        break;
      case "key_press":
        this.#keys ??= this.#begin({ kind: "keys", text: "…" });
        break;
      case "keys": {
        const keys = this.#keys ?? this.#add({ kind: "keys", text: "" });
        keys.text = event.keys;
        this.#end(keys, event.atMs - (event.quietMs ?? 0));
        this.#keys = undefined;
        break;
      }
      case "laugh":
      case "sigh":
      case "cough":
      case "beep":
      case "emotion":
        this.#add({ kind: "sound", text: `<${tokenOf(event)}>` });
        break;
      case "music":
      case "noise":
        this.#end(this.#backgrounds.get(event.type));
        this.#backgrounds.set(event.type, this.#begin({ kind: "sound", text: `<${event.type}>` }));
        break;
      case "background_end":
        this.#end(this.#backgrounds.get(event.of));
        break;
      default:
    }
  }

  #requestOf(generation: number | undefined): number | undefined {
    const round = this.#round;
    return round && round.generation === generation && round.thinker === "model" ? round.id : undefined;
  }

  #endRound(): void {
    if (this.#thought) this.#thought.isCut = true;
    this.#end(this.#thought);
    this.#end(this.#round);
    this.#thought = undefined;
  }

  #think(event: CallEvent): void {
    const parts = "generation" in event ? this.#generations.get(event.generation ?? -1) : undefined;
    const round = parts?.findLast((part) => part.kind === "round");
    switch (event.type) {
      case "generation_start":
        this.#generations.set(event.generation, []);
        break;
      case "round_start": {
        const { generation, thinker } = event;
        // With no model a round takes a moment, and one reply's rounds are not worth telling apart.
        if (thinker !== "model" && round?.thinker === thinker) break;
        this.#round = this.#begin({ kind: "round", text: inWords(thinker), generation, thinker });
        this.#signMs = event.atMs;
        parts?.push(this.#round);
        break;
      }
      case "request":
        this.#requests++;
        if (!round) break;
        round.request = { index: this.#index, number: this.#requests };
        round.text = `Request ${this.#requests}`;
        break;
      case "first_token":
        if (round) round.firstTokenMs = event.atMs - round.fromMs;
        this.#signMs = event.atMs;
        break;
      case "speech":
        this.#signMs = event.atMs;
        break;
      case "usage":
        if (round) round.usage = event;
        break;
      case "thought":
        if (!this.#thought) {
          const resumes = this.#lastThought?.isCut ? this.#lastThought.id : undefined;
          const request = this.#requestOf(event.generation);
          this.#thought = this.#begin({ kind: "thought", text: "", isCut: false, resumes, request }, this.#signMs);
          this.#lastThought = this.#thought;
          parts?.push(this.#thought);
        }
        this.#thought.text += event.text;
        this.#signMs = event.atMs;
        if (!event.done) break;
        this.#end(this.#thought);
        this.#thought = undefined;
        break;
      case "round_end":
        if (round) round.error = event.error;
        this.#endRound();
        break;
      case "generation_end":
        if (event.how === "finished") this.#lastThought = undefined;
        if (event.how === "superseded") this.#superseded.add(event.generation);
        for (const part of parts ?? []) {
          if (part.kind === "thought") part.isSuperseded = event.how === "superseded";
          // A round that had finished was not interrupted, even if its speech was.
          else if (event.how !== "interrupted" || this.open.has(part)) part.how = event.how;
        }
        this.#endRound();
        break;
      case "tool_start":
      case "tool_repeat":
      case "tool_refuse": {
        const request = this.#requestOf(event.generation);
        const tool = { kind: "tool", text: event.name, args: event.args, request } as const;
        if (event.type === "tool_start") this.#runs.set(event.run, this.#begin(tool));
        else if (event.type === "tool_repeat")
          this.#add({ ...tool, gate: "repeated", result: this.#runs.get(event.of)?.result });
        else this.#add({ ...tool, gate: "refused", result: { status: "failed", error: event.error } });
        break;
      }
      case "tool_result":
      case "tool_abandon": {
        const tool = this.#runs.get(event.run);
        if (tool) tool.result = event.result;
        this.#end(tool);
        break;
      }
      default:
    }
  }

  #speak(event: CallEvent): void {
    if (event.type === "utterance")
      this.#utterances.set(event.utterance, { event, request: this.#requestOf(event.generation) });
    if (event.type === "hold") this.#hold(event.held);
    if (event.type !== "utterance_start" && event.type !== "utterance_end") return;
    const utterance = this.#utterances.get(event.utterance);
    if (!utterance) return;
    const { text, generation } = utterance.event;
    const { request, heard } = utterance;
    if (event.type === "utterance_start") {
      utterance.heard = this.#begin({ kind: "heard", text, generation, request });
      return;
    }
    this.#utterances.delete(event.utterance);
    // Speech is paused at the far end's first sound, and cut only once that has proved to be words.
    const stoppedMs = event.cut && heard ? Math.max(heard.fromMs, this.#heldSinceMs ?? event.atMs) : event.atMs;
    if (heard) Object.assign(heard, { text: event.heard, isCut: event.cut });
    this.#end(heard, stoppedMs);
    if (!event.cut) return;
    const rest = text.slice(event.heard.length).trim();
    const last = this.items.at(-1);
    const isSuperseded = this.#superseded.has(generation);
    if (last?.kind === "unheard" && last.generation === generation && !heard) last.text += ` ${rest}`;
    else this.#add({ kind: "unheard", text: rest, generation, request, isSuperseded }, stoppedMs).toMs = stoppedMs;
  }

  #hold(held: boolean): void {
    const sinceMs = this.#heldSinceMs;
    const isSpeaking = [...this.#utterances.values()].some(({ heard }) => heard && heard.fromMs <= (sinceMs ?? 0));
    if (!held && sinceMs !== undefined && isSpeaking)
      this.#add({ kind: "note", text: "Paused for a sound, then went on", isFault: false }, sinceMs);
    this.#heldSinceMs = held ? this.#nowMs : undefined;
  }
}

/** All that the timeline and the transcript show. */
export function itemsOf(log: readonly CallEvent[]): Item[] {
  const reader = new Reader();
  for (const [index, event] of log.entries()) reader.read(event, index);
  for (const item of reader.open) item.toMs = log.at(-1)?.atMs ?? 0;
  return reader.items.filter(({ text }) => text.trim());
}
