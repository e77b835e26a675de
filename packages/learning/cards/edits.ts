import { plainWords } from "#language";
import type { Change } from "./corrections.ts";
import { idOf, type Line } from "./lines.ts";
import { type Card, SECTIONS, type Section } from "./views.ts";

/** The ids of the lines as they were written. Comparing with them tells a correction from a copy that is merely old. */
const TRAILER = /<!--\s*learned:([\w\s-]*)\|\s*yours:([\w\s-]*)\|\s*struck:([\w\s-]*?)-->/i;
const BULLET = /^(?:[-*+•–—]|\d{1,3}[.)])(?:\s+|$)|^[-•](?=\p{L})/u;

const unescaped = (text: string) => text.replace(/\\([\\<>*_`[\]#])/g, "$1");

export interface ReadCard {
  /** Each with its line in the file. */
  lines: (Line & { at: number })[];
  learned: string[];
  yours: string[];
  struck: string[];
}

/** Any text counts, with or without a dash. Under a heading that no card has, it is a note. */
export function readCard(source: string): ReadCard {
  const [learned = [], yours = [], struck = []] =
    TRAILER.exec(source)
      ?.slice(1)
      .map((ids) => ids.toLowerCase().match(/\S+/g) ?? []) ?? [];
  const lines: ReadCard["lines"] = [];
  let section: Section = "notes";
  let prefix = "";
  let open: Line | undefined;
  const bare = source.replace(/(?<!\\)<!--.*?(?:-->|$)/gs, (comment) => comment.replace(/[^\n]/g, ""));
  for (const [index, raw] of bare.split("\n").entries()) {
    const row = raw
      .replace(/[\u200b\ufeff]/g, "")
      .replace(/\s+/g, " ")
      .trim();
    const [, level, heading = ""] = /^(#+) ?(.*[^ #])?/.exec(row) ?? [];
    const text = unescaped(level ? heading : row.replace(BULLET, ""));
    const known = (Object.keys(SECTIONS) as Section[]).find(
      (key) => level && plainWords(SECTIONS[key]) === plainWords(heading.replace(/\(.*/, "")),
    );
    if (level === "#" && !known && !lines.some((line) => line.section === "errand"))
      lines.push({ section: "errand", text, at: index + 1 });
    else if (level) [section, prefix] = known ? [known, ""] : ["notes", `${text}: `];
    if (level || !plainWords(text) || row.startsWith(">")) open = undefined;
    else if (open && !BULLET.test(row) && (/^\s/.test(raw) || section === "notes")) open.text += ` ${text}`;
    else {
      const line = { section, text: prefix + text, at: index + 1 };
      lines.push(line);
      open = line;
    }
  }
  return { lines: lines.filter(({ text }) => text), learned, yours, struck };
}

/** What a person has changed in a file. If the database has no such card yet, that includes their earlier changes. */
export function changeIn({ lines, learned, yours, struck }: ReadCard, card: Card | undefined): Change {
  const present = new Set(lines.map(idOf));
  const taught = card?.lines.flatMap(({ id, state }) => (state === "holds" ? id : [])) ?? [];
  const written = new Set([...(learned.length + yours.length > 0 ? learned : taught), ...(card ? yours : [])]);
  return {
    add: lines.filter((line) => !written.has(idOf(line))).map(({ section, text }) => ({ section, text })),
    remove: [...learned, ...yours, ...(card ? [] : struck)].filter((id) => !present.has(id)),
    approve: [],
  };
}
