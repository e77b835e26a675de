import { type CallEvent, type Waterfall, waterfallOf } from "#core";
import { duration, inWords, type Tone } from "../ui/index.ts";
import { type Item, itemsOf, type Span } from "./items.ts";

export type Delay = Span & { kind: "delay"; text: string; waterfall: Waterfall };
/** Speech that ran on has the clauses or phrases that it was made of as its `parts`. */
export type Entry = (Item | Delay) & { parts?: Item[] };

/** A call's log, as the console tells it. */
export interface Story {
  log: readonly CallEvent[];
  /** By when they began. */
  entries: Entry[];
  delays: Delay[];
  endMs: number;
  isLive: boolean;
  /** What the far end is called. */
  farName: string;
}

/** A longer gap in a reply is worth seeing as one. */
const RUN_ON_MS = 400;

/** What was cut off comes before the words that cut it. */
const rankOf = (entry: Entry) => (entry.kind === "unheard" ? -1 : entry.id);
const byStart = (a: Entry, b: Entry) => a.fromMs - b.fromMs || rankOf(a) - rankOf(b);

/** Joins a reply's clauses, and a turn's phrases unless the agent had a thought between them. */
function joined(items: readonly Item[]): Entry[] {
  const entries: Entry[] = [];
  const lasts = new Map<Item["kind"], Entry>();
  for (const item of items) {
    const last = lasts.get(item.kind);
    if (item.kind === "thought") lasts.delete("words");
    const runsOn =
      item.kind === "heard" && last?.kind === "heard"
        ? last.generation === item.generation && item.fromMs - last.toMs < RUN_ON_MS
        : item.kind === "words" && !item.isFirst;
    if (last && runsOn) {
      const { id, fromMs, text, parts = [] } = last;
      Object.assign(last, item, { id, fromMs, text: `${text} ${item.text}`, parts: [...parts, item] });
    } else {
      const entry = { ...item, parts: [item] };
      entries.push(entry);
      lasts.set(item.kind, entry);
    }
  }
  return entries;
}

export function storyOf(log: readonly CallEvent[]): Story {
  const delays = waterfallOf(log).map((waterfall): Delay => {
    const { index, speechEndMs, delayMs } = waterfall;
    const text = duration(delayMs);
    return { kind: "delay", id: index, fromMs: speechEndMs, toMs: speechEndMs + delayMs, text, waterfall };
  });
  const [first] = log;
  return {
    log,
    entries: [...joined(itemsOf(log).sort(byStart)), ...delays].sort(byStart),
    delays,
    endMs: log.at(-1)?.atMs ?? 0,
    isLive: log.at(-1)?.type !== "call_end",
    farName: first?.type === "call_start" && first.errand ? "Far end" : "Caller",
  };
}

/** The id of the round in which a model wrote it. */
export function requestOf(entry: Entry): number | undefined {
  return entry.kind !== "round" && "request" in entry ? entry.request : undefined;
}

export function toneOf(entry: Entry): Tone {
  switch (entry.kind) {
    case "words":
    case "keys":
      return "caller";
    case "heard":
    case "unheard":
      return "agent";
    case "tool":
      return entry.result && entry.result.status !== "ok" && !entry.gate ? "bad" : "tool";
    case "note":
      return entry.isFault ? "bad" : "plain";
    case "round":
      return entry.error ? "bad" : entry.request ? "thought" : "plain";
    case "delay":
      return "plain";
    default:
      return entry.kind;
  }
}

export function nameOf(entry: Entry, { farName }: Pick<Story, "farName">): string {
  const names = { words: farName, heard: "Agent", unheard: "Agent", round: "Model", note: "Line" };
  return entry.kind in names ? names[entry.kind as keyof typeof names] : inWords(entry.kind);
}

/** What sets an entry apart from the usual one of its kind. */
export function flagsOf(entry: Entry): string[] {
  const among = (flags: Record<string, unknown>) => Object.keys(flags).filter((flag) => flags[flag]);
  switch (entry.kind) {
    case "words":
      return among({ "not a turn": entry.fate === "ignored" });
    case "heard":
      return among({ cut: entry.isCut });
    case "unheard":
      return [entry.isSuperseded ? "superseded" : "not heard"];
    case "thought":
      return among({ resumed: entry.resumes !== undefined, cut: entry.isCut });
    case "round":
      return entry.how && entry.how !== "finished" ? [entry.how] : [];
    case "tool": {
      const { gate, result } = entry;
      if (gate) return [gate === "refused" ? "not run" : "not run again"];
      return among({
        waiting: !result,
        failed: result?.status === "failed",
        "outcome unknown": result?.status === "unknown",
      });
    }
    case "delay":
      return among({ "cut in": entry.waterfall.cutIn });
    default:
      return [];
  }
}

/** The call went on without it. */
export function isDropped(entry: Entry): boolean {
  if (entry.kind === "round") return entry.how === "superseded";
  if (entry.kind === "thought") return entry.isSuperseded === true;
  return entry.kind === "unheard" || (entry.kind === "words" && entry.fate === "ignored");
}
