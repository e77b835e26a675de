import { ERRAND_TOOL } from "./errand/tools.ts";
import type { CallEvent, Json, Said, Sound, ToolRequest, ToolResult } from "./events.ts";

/** What the loop does on the line stands in the history as the tool call with which a model asks for it. */
export const LINE_TOOL = { press: "press_keys", transfer: "transfer_call" } as const;

export interface ToolEntry extends ToolRequest {
  role: "tool";
  /** Absent while the tool runs. */
  result?: ToolResult;
  /** The gate answered from an earlier run instead of running it again. */
  repeated: boolean;
  /** It ran, and is a tool that changes state. */
  changes: boolean;
}

/** Speech or a thought, which is `cut` if it was broken off. */
export interface AgentEntry {
  role: "agent" | "thought";
  text: string;
  cut: boolean;
}

/** Something heard besides words. Its text is the token's name, such as `laugh` or `emotion:happy`. */
export interface SoundEntry {
  role: "sound";
  text: string;
}

export type Entry = ({ role: "caller" } & Said) | SoundEntry | AgentEntry | ToolEntry;

export function tokenOf(sound: Sound): string {
  if (sound.type === "background_end") return `/${sound.of}`;
  return sound.type === "emotion" ? `emotion:${sound.label}` : sound.type;
}

/** Of the sounds between two replies, only so many are kept. */
const MAX_SOUNDS = 6;

export interface History {
  entries: Entry[];
  memo: Json | undefined;
}

/** Runs neighbouring entries of one speaker together, and drops speech of which nothing was heard. */
function merge(entries: readonly Entry[]): Entry[] {
  const merged: Entry[] = [];
  for (const entry of entries) {
    const last = merged.at(-1);
    if ((entry.role !== "caller" && entry.role !== "agent") || last?.role !== entry.role) {
      if (entry.role !== "agent" || entry.text) merged.push({ ...entry });
      continue;
    }
    last.text = `${last.text} ${entry.text}`.trim();
    if (last.role === "agent" && entry.role === "agent") last.cut = entry.cut;
    if (last.role === "caller" && entry.role === "caller") last.keys += entry.keys;
  }
  return merged;
}

const wordsOf = (text: string) => text.split(" ").filter(Boolean);

/** A generation's work before its commit. */
interface Draft {
  entries: Entry[];
  pending: string;
  /** How many words of the turn it read. */
  wordsRead: number;
}

class Projection {
  readonly entries: Entry[] = [];
  readonly memos = new Map<number, Json>();
  readonly #drafts = new Map<number, Draft>();
  readonly #utterances = new Map<number, AgentEntry>();
  readonly #runs = new Map<number, ToolEntry[]>();
  /** The caller's words that nothing has followed yet, and the superseded drafts that were made during them. */
  #said: Said = { text: "", keys: "" };
  #superseded: Draft[] = [];
  #thought: AgentEntry | undefined;
  /** Sounds that no reply has taken in yet. The `early` ones came before any words. */
  #sounds: { text: string; early: boolean }[] = [];
  #hasWords = false;
  /** An acceptance, until the round after it. The loop announces it between its result and that round. */
  #announced: ToolEntry | undefined;
  #transfer: ToolEntry | undefined;

  read(event: CallEvent): void {
    switch (event.type) {
      case "turn":
        this.#hear(event);
        break;
      case "partial":
      case "speak_pause":
      case "speak_end":
        this.#hasWords = event.text !== "" || this.#said.text !== "";
        break;
      case "laugh":
      case "sigh":
      case "cough":
      case "beep":
      case "music":
      case "noise":
      case "emotion":
      case "background_end":
        this.#sounds = [...this.#sounds, { text: tokenOf(event), early: !this.#hasWords }].slice(-MAX_SOUNDS);
        break;
      case "recording":
        this.#said = { text: "", keys: "" };
        this.#superseded = [];
        break;
      case "choice":
        if (event.keys)
          this.#addAct(LINE_TOOL.press, { keys: event.keys }).result = { status: "ok", value: "Pressed." };
        break;
      case "transfer_start":
        this.#transfer = this.#addAct(LINE_TOOL.transfer, { to: event.to });
        break;
      case "transfer_end":
        if (this.#transfer)
          this.#transfer.result = event.connected
            ? { status: "ok", value: "Connected." }
            : { status: "failed", error: event.error ?? "Nobody answered." };
        break;
      case "generation_start": {
        const wordsRead = wordsOf(`${this.#said.text} ${event.pending}`).length;
        this.#drafts.set(event.generation, { entries: [], pending: event.pending, wordsRead });
        break;
      }
      case "round_start":
        this.#announced = undefined;
        this.#thought = undefined;
        break;
      case "commit":
        this.commit(event.generation, false);
        break;
      case "memo":
        this.memos.set(event.generation, event.memo);
        break;
      case "generation_end":
        if (event.how === "superseded" || event.how === "overtaken") this.memos.delete(event.generation);
        this.#salvage(event.generation);
        this.#announced = undefined;
        break;
      case "thought":
        this.#thought ??= this.#add({ role: "thought", text: "", cut: true }, event.generation);
        Object.assign(this.#thought, { text: this.#thought.text + event.text, cut: !event.done });
        if (event.done) this.#thought = undefined;
        break;
      case "utterance":
        this.#utterances.set(
          event.utterance,
          this.#add({ role: "agent", text: event.text, cut: false }, event.generation),
        );
        break;
      case "utterance_end":
        Object.assign(this.#utterances.get(event.utterance) ?? {}, { text: event.heard, cut: event.cut });
        break;
      case "tool_start":
      case "tool_repeat":
      case "tool_refuse":
        this.#addTool(event);
        break;
      case "tool_result":
      case "tool_abandon":
        for (const entry of this.#runs.get(event.run) ?? []) entry.result = event.result;
        break;
      default:
    }
  }

  commit(generation: number, withPending: boolean): void {
    const draft = this.#drafts.get(generation);
    if (draft && withPending) this.#hear({ text: draft.pending, keys: "" });
    this.#drafts.delete(generation);
    const sounds = (early: boolean) =>
      this.#sounds.flatMap((sound) => (sound.early === early ? { role: "sound" as const, text: sound.text } : []));
    this.entries.push(...sounds(true));
    this.closeTurn();
    this.entries.push(...sounds(false), ...(draft?.entries ?? []));
    this.#sounds = [];
    this.#hasWords = false;
  }

  /** Puts each superseded draft after the words that it had read. The words are the final ones, revisions included. */
  closeTurn(): void {
    const { text, keys } = this.#said;
    const words = wordsOf(text);
    let placed = 0;
    for (const draft of words.length > 0 ? this.#superseded : []) {
      const upTo = Math.max(placed, Math.min(draft.wordsRead, words.length - 1));
      if (upTo > placed) this.entries.push({ role: "caller", text: words.slice(placed, upTo).join(" "), keys: "" });
      this.entries.push(...draft.entries);
      placed = upTo;
    }
    if (text || keys) this.entries.push({ role: "caller", text: words.slice(placed).join(" "), keys });
    this.#said = { text: "", keys: "" };
    this.#superseded = [];
  }

  #hear({ text, keys }: Said): void {
    this.#said = { text: `${this.#said.text} ${text}`.trim(), keys: this.#said.keys + keys };
  }

  #add<Added extends Entry>(entry: Added, generation = 0): Added {
    const draft = this.#drafts.get(generation);
    if (!draft) this.closeTurn();
    const entries = draft?.entries ?? this.entries;
    // What is said while tools run comes before their results, so that a thinker is left facing those.
    const isSettled = (each: ToolEntry) => each.result !== undefined && each !== this.#announced;
    const lastSettled = entries.findLastIndex((each) => each.role !== "tool" || isSettled(each));
    entries.splice(entry.role === "agent" ? lastSettled + 1 : entries.length, 0, entry);
    return entry;
  }

  #addAct(name: string, args: Json): ToolEntry {
    return this.#add<ToolEntry>({ role: "tool", name, args, repeated: false, changes: true });
  }

  #addTool(event: Extract<CallEvent, { type: "tool_start" | "tool_repeat" | "tool_refuse" }>): void {
    const { name, args, intent, type } = event;
    const changes = type === "tool_start" && !event.readOnly;
    const entry: ToolEntry = { role: "tool", name, args, intent, repeated: type === "tool_repeat", changes };
    this.#add(entry, event.generation);
    if (changes && name === ERRAND_TOOL.acceptOffer) this.#announced = entry;
    if (type === "tool_refuse") {
      entry.result = { status: "failed", error: event.error };
      return;
    }
    const run = type === "tool_repeat" ? event.of : event.run;
    const earlier = this.#runs.get(run) ?? [];
    entry.result = earlier[0]?.result;
    this.#runs.set(run, [...earlier, entry]);
  }

  /** Of a generation that was never committed, only its latest thought and a model's finished look-ups are kept. */
  #salvage(generation: number): void {
    const draft = this.#drafts.get(generation);
    this.#drafts.delete(generation);
    if (!draft) return;
    const thought = draft.entries.findLast(({ role }) => role === "thought");
    const isLookup = (entry: Entry) =>
      entry.role === "tool" && entry.result?.status === "ok" && entry.intent === undefined;
    const entries = draft.entries.filter((entry) => entry === thought || isLookup(entry));
    if (entries.length > 0) this.#superseded.push({ ...draft, entries });
  }
}

/**
 * The conversation as the caller had it, with the agent's thoughts. Speech stands as far as it was heard, and speech
 * that is still playing stands whole. `assumed` names a generation to treat as committed.
 */
export function historyOf(log: readonly CallEvent[], assumed?: number): History {
  const projection = new Projection();
  for (const event of log) projection.read(event);
  if (assumed === undefined) projection.closeTurn();
  else projection.commit(assumed, true);
  return { entries: merge(projection.entries), memo: [...projection.memos.values()].at(-1) };
}
