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

function numberColumns({ cells }: TableRow): number[] {
  const keys = cells.map(keyOf);
  return NUMBER_NAMES.map((pattern) => columnsNamed(keys, pattern)).find((found) => found.length > 0) ?? [];
}

const looksLikeNumber = (cell = "") => /^(?:tel:)?\P{L}*$/iu.test(cell) && cell.replace(/\D/g, "").length >= 7;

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
function headerOf(rows: readonly TableRow[]): TableRow | undefined {
  let header: TableRow | undefined;
  for (const row of rows) {
    if (
      header &&
      numberColumns(header).some((column) => looksLikeNumber(row.cells[column])) &&
      widthOf(row) <= widthOf(header)
    )
      break;
    if (numberColumns(row).length > 0 && !row.cells.some(looksLikeNumber) && widthOf(row) >= widthOf(header))
      header = row;
  }
  return header;
}

function widthOf(row: TableRow | undefined): number {
  return row?.cells.filter(Boolean).length ?? 0;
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
    widthOf(each.header) > widthOf(best.header) ? each : best,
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
  const [number = 0, rival] = numberColumns(header);
  if (rival !== undefined) {
    const names = `"${header.cells[number]}" and "${header.cells[rival]}"`;
    throw new ListError(`Line ${header.line} has both ${names}. Name only the column to call "phone".`);
  }
  const keys = distinctKeys(header.cells);
  const optOut = columnsNamed(keys, OPT_OUT_NAME);
  const consent = columnsNamed(keys, CONSENT_NAME).filter((column) => !optOut.includes(column));
  const [timezone] = columnsNamed(keys, TIMEZONE_NAME);
  return { delimiter, headerLine: header.line, keys, number, timezone, consent, optOut };
}
