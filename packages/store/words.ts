import type { CallEvent } from "#core";

const FAR_END = "<";
const AGENT = ">";
const PREVIEW = { before: 6, words: 24 };

/** Text as searches compare it, whatever the database: no case, accent or punctuation, and no gap within a number. */
function searchable(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .replace(/(?<=\d) (?=\d)/g, "")
    .trim();
}

/** The words and "quoted phrases" of a query. */
export function termsOf(query: string): string[] {
  return query
    .split(/["“”]/)
    .flatMap((part, index) => (index % 2 === 1 ? searchable(part) : searchable(part).split(" ")))
    .filter(Boolean);
}

/** What these events add to a call's transcript. Each line starts with the mark of its side. */
export function saidIn(events: readonly CallEvent[]): { said: string; words: string } {
  const lines = events.flatMap((event) => {
    const [side, text] = event.type === "turn" ? [FAR_END, event.text] : [AGENT, "heard" in event ? event.heard : ""];
    return text ? side + text.replace(/\[[A-Z_]+(?::[^\]]*)?\] ?/g, "").replace(/\p{Cc}/gu, " ") : [];
  });
  return {
    said: lines.map((line) => `${line}\n`).join(""),
    words: lines.map((line) => ` ${searchable(line)}`).join(""),
  };
}

/** The words around a term, or else the far end's first. */
export function previewOf(said: string, term?: string): string {
  const lines = said.split("\n");
  const found = term === undefined ? undefined : lines.find((line) => searchable(line).includes(term));
  const words = (found ?? lines.find((line) => line.startsWith(FAR_END)) ?? "").slice(1).split(" ");
  const [firstWord = ""] = term?.split(" ") ?? [];
  const at = found ? words.findIndex((word) => searchable(word).includes(firstWord)) : 0;
  const start = Math.max(0, Math.min(at - PREVIEW.before, words.length - PREVIEW.words));
  const end = start + PREVIEW.words;
  return `${start > 0 ? "… " : ""}${words.slice(start, end).join(" ")}${end < words.length ? " …" : ""}`;
}
