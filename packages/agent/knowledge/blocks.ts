import { Parser } from "htmlparser2";
import { FileError } from "../file-error.ts";

/** A heading has a level from 1. An item is one line of a list or one row of a table. */
export type Block =
  { kind: "heading"; level: number; text: string } | { kind: "paragraph" | "item" | "row"; text: string };

/** The parser's work on each tag grows with the number that are open. */
const MAX_OPEN_TAGS = 5000;

const UNSEEN = new Set("head script style template noscript nav svg button select s del".split(" "));
const BREAKS = new Set(
  `p div br hr li ul ol dd dt pre blockquote section article header footer main aside details summary caption figcaption
  address table h1 h2 h3 h4 h5 h6`.split(/\s+/),
);

/** Soft hyphens and the like would split a word for the search. The joiners are part of Persian spelling. */
const tidy = (text: string) =>
  text
    .normalize("NFC")
    .replace(/(?!\p{Join_Control})\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

interface Row {
  cells: string[];
  /** All its cells are marked as headings. */
  isHeader: boolean;
}

/** Titles and notes may stand above a header, within this many rows. */
const OPENING_ROWS = 10;

const PRICE_OR_TIME = /\p{Sc} ?\d|\d ?(?:\p{Sc}|[ap]\.?m\b|:\d\d)/iu;

const filled = ({ cells }: Row) => cells.filter(Boolean).length;

/** Unless one is marked, it is the first row that is full but for its corner, provided that it holds no figure. */
function headerOf(rows: readonly Row[]): Row | undefined {
  const opening = rows.slice(0, Math.min(OPENING_ROWS, rows.length - 1));
  const width = Math.max(2, ...rows.slice(0, OPENING_ROWS).map(filled));
  const full = opening.find((row) => filled(row) >= (row.cells[0] ? width : width - 1));
  // Markdown makes a header of any first row, also of "Monday | 9 AM".
  const marked = opening.findLast(({ isHeader, cells }) => isHeader && !PRICE_OR_TIME.test(cells.join(" ")));
  return marked ?? (/\d/.test(full?.cells.join("") ?? "") ? undefined : full);
}

/** A row names its columns, since it will be found, and spoken, without the rest of its table. */
function rowsOf(table: readonly Row[]): Block[] {
  const rows = table.filter(filled);
  const header = headerOf(rows);
  const headerAt = header ? rows.indexOf(header) : Infinity;
  return rows.flatMap(({ cells }, index) => {
    if (index === headerAt) return [];
    // Merged cells would shift the columns.
    const names = index > headerAt && cells.length === header?.cells.length ? header.cells : [];
    const named = cells.map((cell, column) => (cell && names[column] ? `${names[column]}: ${cell}` : cell));
    return { kind: "row", text: named.filter(Boolean).join(", ") };
  });
}

/** What a reader of the page would see, in order. */
export function blocksOf(html: string, file: string): Block[] {
  const blocks: Block[] = [];
  let text = "";
  /** How many elements are open, of those that hide their content and inside them. */
  let unseen = 0;
  let depth = 0;
  const open = { li: 0, table: 0 };
  let table: Row[] = [];
  let isInCell = false;

  function take(): string {
    const taken = tidy(text);
    text = "";
    return taken;
  }
  function endBlock(closed = ""): void {
    if (isInCell) {
      text += " ";
      return;
    }
    const level = Number(/^h(\d)$/.exec(closed)?.[1]);
    const taken = take();
    if (taken)
      blocks.push(
        level ? { kind: "heading", level, text: taken } : { kind: open.li ? "item" : "paragraph", text: taken },
      );
  }

  const parser = new Parser({
    onopentag(name, attributes) {
      if (++depth > MAX_OPEN_TAGS)
        throw new FileError([`${file}: more than ${MAX_OPEN_TAGS} of its tags are left open.`]);
      if (unseen > 0 || UNSEEN.has(name) || "hidden" in attributes) {
        unseen++;
        return;
      }
      if (BREAKS.has(name)) endBlock();
      if (name === "li" || name === "table") open[name]++;
      if (open.table === 1 && name === "tr") table.push({ cells: [], isHeader: true });
      if (open.table === 1 && (name === "td" || name === "th")) isInCell = true;
    },
    ontext(piece) {
      if (unseen === 0) text += piece;
    },
    onclosetag(name) {
      depth--;
      if (unseen > 0) {
        unseen--;
        return;
      }
      if (name === "td" || name === "th") {
        const row = open.table === 1 ? table.at(-1) : undefined;
        row?.cells.push(take());
        if (row) row.isHeader &&= name === "th";
        else text += " ";
        isInCell = open.table > 1;
      }
      if (BREAKS.has(name)) endBlock(name);
      if (name === "li" || name === "table") open[name]--;
      if (name !== "table" || open.table > 0) return;
      for (const row of rowsOf(table)) blocks.push(row);
      table = [];
    },
  });
  parser.end(html);
  endBlock();
  return blocks;
}
