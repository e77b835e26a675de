import { ListError, rowsOf, type TableRow } from "./table.ts";

/** Where things are in a list. Columns count from 0. */
export interface Layout {
  delimiter: string;
  /** 0 for a bare column of numbers. */
  headerLine: number;
  /** Each column's name as a fact: "First Name" is first_name. */
  keys: string[];
  number: number;
  timezone?: number;
  consent: number[];
  optOut: number[];
}

interface Header extends TableRow {
  rank: number;
  columns: number[];
  /** How many of its cells are filled. */
  width: number;
}

const MAX_COLUMNS = 200;
const DELIMITERS = [",", ";", "\t", "|"];
const HEAD_CHARACTERS = 65_536;
const HEAD_ROWS = 100;

/** The likeliest first. They are matched against a key without its underscores. */
const NUMBER_NAMES = [
  /^(?:(?:tele)?phone|tel)(?:number|num|no|nr|e164)?$/,
  /^(?:mobile?|cell)(?:phone)?(?:number|num|no|nr)?$/,
  /^(?!.*(?:fax|type|label|ext|consent|verified|country))(?:.*(?:phone|mobile|telefon).*|msisdn|e164|handy)$/,
  /^(?:contact|call|dial)?(?:number|to)(?:tocall|todial)?$/,
];
const TIMEZONE_NAME = /^(?:timezone|tz)$/;
const OPT_OUT_NAME = /donotcall|^dnc|opt(?:ed)?out|unsubscribe|revoked|withdrawn/;
const CONSENT_NAME = /^(?!.*(?:email|sms|text|newsletter)).*(?:consent|opt(?:ed)?in)/;

function keyOf(name: string): string {
  const words = name.replace(/(?<=\p{Ll})(?=\p{Lu}\p{Ll})/gu, " ").normalize("NFKC");
  return (words.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_");
}

function columnsNamed(keys: readonly string[], pattern: RegExp): number[] {
  const plain = (key: string) => key.normalize("NFD").replace(/[_\p{M}]/gu, "");
  return keys.flatMap((key, column) => (pattern.test(plain(key)) ? [column] : []));
}

/** The columns whose names fit best, and the place of that name among `NUMBER_NAMES`. */
function numberColumns({ cells }: TableRow): { rank: number; columns: number[] } | undefined {
  const keys = cells.map(keyOf);
  const found = NUMBER_NAMES.map((pattern, rank) => ({ rank, columns: columnsNamed(keys, pattern) }));
  return found.find(({ columns }) => columns.length > 0);
}

const DATE = /^(?:\d{4}|\d\d?)([./-])\d\d?\1(?:\d{4}|\d\d?)(?: |$)/;
const looksLikeNumber = (cell = "") =>
  /^(?:tel:)?\P{L}*$/iu.test(cell) && cell.replace(/\D/g, "").length >= 7 && !DATE.test(cell);

async function headOf(text: string, delimiter: string): Promise<TableRow[]> {
  const rows: TableRow[] = [];
  try {
    for await (const row of rowsOf(text.slice(0, HEAD_CHARACTERS), delimiter)) {
      if (rows.push(row) === HEAD_ROWS) break;
    }
  } catch {
    // The head may end inside a cell, or the delimiter may be the wrong one. A real fault shows when all is read.
  }
  return rows;
}

/** A title may speak of phones too, so the header is the fullest row that does, of those above the first number. */
function headerOf(rows: readonly TableRow[]): Header | undefined {
  let header: Header | undefined;
  for (const row of rows) {
    const width = row.cells.filter(Boolean).length;
    if (header?.columns.some((column) => looksLikeNumber(row.cells[column])) && width <= header.width) break;
    const named = row.cells.some(looksLikeNumber) ? undefined : numberColumns(row);
    if (named && (!header || (width - header.width || header.rank - named.rank) > 0))
      header = { ...row, ...named, width };
  }
  return header;
}

/** Columns with no name, or the same name, are told apart by their place. */
function distinctKeys(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.slice(0, names.findLastIndex(Boolean) + 1).map((name, column) => {
    const key = keyOf(name);
    const distinct = key && !taken.has(key) ? key : `${key || "column"}_${column + 1}`;
    taken.add(distinct);
    return distinct;
  });
}

export async function layoutOf(text: string): Promise<Layout> {
  const readings = await Promise.all(
    DELIMITERS.map(async (delimiter) => {
      const rows = await headOf(text, delimiter);
      return { delimiter, rows, header: headerOf(rows) };
    }),
  );
  const { delimiter, rows, header } = readings.reduce((best, each) =>
    (each.header?.width ?? 0) > (best.header?.width ?? 0) ? each : best,
  );
  if (!header) {
    const isBare = rows[0]?.cells.length === 1 && looksLikeNumber(rows[0].cells[0]);
    if (isBare) return { delimiter, headerLine: 0, keys: ["phone"], number: 0, consent: [], optOut: [] };
    throw new ListError(
      text.trim()
        ? 'The list has no column of phone numbers. Put a row of names above the columns, with "phone" for that one.'
        : "The list is empty.",
    );
  }
  const [number = 0, rival] = header.columns;
  if (rival !== undefined) {
    const names = `"${header.cells[number]}" and "${header.cells[rival]}"`;
    throw new ListError(`Line ${header.line} has both ${names}. Name only the column to call "phone".`);
  }
  const keys = distinctKeys(header.cells);
  if (keys.length > MAX_COLUMNS)
    throw new ListError(`The list has more than the limit of ${MAX_COLUMNS} columns. Keep those that a call needs.`);
  const optOut = columnsNamed(keys, OPT_OUT_NAME);
  const consent = columnsNamed(keys, CONSENT_NAME).filter((column) => !optOut.includes(column));
  const [timezone] = columnsNamed(keys, TIMEZONE_NAME);
  return { delimiter, headerLine: header.line, keys, number, timezone, consent, optOut };
}
