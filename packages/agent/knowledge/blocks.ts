import { Parser } from "htmlparser2";

/** A heading has a level from 1. An item is one line of a list or one row of a table. */
export type Block =
  { kind: "heading"; level: number; text: string } | { kind: "paragraph" | "item" | "row"; text: string };

const UNSEEN = new Set("head script style template noscript nav svg button select s del".split(" "));
const BREAKS = new Set(
  "p div br hr li ul ol dd dt pre blockquote section article header footer main aside details summary caption figcaption address table h1 h2 h3 h4 h5 h6".split(
    " ",
  ),
);

const tidy = (text: string) =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

/** A row names its columns, since it will be found, and spoken, without the rest of its table. */
function rowsOf(table: readonly string[][]): Block[] {
  const filled = (cells: readonly string[]) => cells.filter(Boolean);
  const rows = table.filter((cells) => filled(cells).length > 0);
  // Rows of one cell above the header are titles, and a header holds no prices or times.
  const first = rows.findIndex((cells) => filled(cells).length > 1);
  const header = rows[first]?.some((cell) => /^\W*\d[\d\W]*$|\p{Sc}\s?\d|\d ?[ap]\.?m\b/iu.test(cell))
    ? undefined
    : rows[first];
  const body = rows.length > first + 1 ? rows.filter((cells) => cells !== header) : rows;
  return body.map((cells) => {
    const isNamed = header && cells !== header && filled(cells).length > 1;
    const named = cells.map((cell, column) =>
      cell && isNamed && header[column] ? `${header[column]}: ${cell}` : cell,
    );
    return { kind: "row", text: filled(named).join(", ") };
  });
}

/** What a reader of the page would see, in order. */
export function blocksOf(html: string): Block[] {
  const blocks: Block[] = [];
  let text = "";
  /** How many elements are open, of those that hide their content and inside them. */
  let unseen = 0;
  const open = { li: 0, table: 0 };
  let table: string[][] = [];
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
      if (unseen > 0 || UNSEEN.has(name) || "hidden" in attributes) {
        unseen++;
        return;
      }
      if (name === "br") text += text.trim() && !/[.!?:,;]\s*$/.test(text.slice(-9)) && isInCell ? ", " : " ";
      if (BREAKS.has(name)) endBlock();
      if (name === "li" || name === "table") open[name]++;
      if (open.table === 1 && name === "tr") table.push([]);
      if (open.table === 1 && (name === "td" || name === "th")) isInCell = true;
    },
    ontext(piece) {
      if (unseen === 0) text += piece;
    },
    onclosetag(name) {
      if (unseen > 0) {
        unseen--;
        return;
      }
      if (name === "td" || name === "th") {
        if (open.table === 1) table.at(-1)?.push(take());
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
