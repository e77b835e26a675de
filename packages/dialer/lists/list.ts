import type { CampaignRow } from "../inputs.ts";
import { type CallingHours, nextCallTime } from "../rules/hours.ts";
import { zoneNamed, zonesOf } from "../rules/zones.ts";
import { answerIn } from "./consent.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { ListError, rowsOf, type TableRow, textOf } from "./table.ts";

const MAX_ROWS = 500_000;

/** Each interface ends the sentence with its own way to record consent for a whole list. */
export const NO_CONSENT =
  'A campaign calls only people who have consented. Add a "consent" column with yes or the date';

export interface BadRow {
  line: number;
  problem: string;
}

export interface List {
  /** One for each number that may be called. */
  rows: CampaignRow[];
  bad: BadRow[];
  /** Rows whose number an earlier row has. */
  duplicates: { line: number; firstLine: number }[];
  /** The names of the facts, in the order of their columns. */
  facts: string[];
  /** Whether a column records consent. If none does, the campaign must. */
  hasConsent: boolean;
}

interface ListRules {
  check(written: string): { number: string } | { problem: string };
  hours: CallingHours;
  now: Date;
}

function memoised<Value>(): (key: unknown, compute: () => Value) => Value {
  const known = new Map<unknown, Value>();
  return (key, compute) => (known.has(key) ? known : known.set(key, compute())).get(key) as Value;
}

function factColumns({ keys, number, timezone, consent, optOut }: Layout): [column: number, key: string][] {
  return [...keys.entries()].filter(([column]) => ![number, timezone, ...consent, ...optOut].includes(column));
}

/** A row that `declines` also stops the other rows with its number. */
type Reading = CampaignRow | (BadRow & { declines?: string });

function rowReader(layout: Layout, rules: ListRules): (row: TableRow) => Reading {
  const factsAt = factColumns(layout);
  const zoneOf = memoised<string | undefined>();
  const hasHours = memoised<boolean>();
  const isWholeRow = (text: string) =>
    text.split(layout.delimiter).some((part, _, parts) => parts.length > 1 && "number" in rules.check(part));
  return ({ line, cells }) => {
    const bad = (problem: string, declines?: string) => ({ line, problem, declines });
    const filled = (columns: number[]) => columns.flatMap((column) => cells[column] || []);
    if (cells.some((cell) => cell.includes("\n") && cell.split("\n").some(isWholeRow)))
      return bad("a stray quotation mark makes one cell of several rows. Remove it.");
    const written = cells[layout.number];
    if (!written) return bad("there is no phone number.");
    const verdict = rules.check(written);
    if (cells.slice(layout.keys.length).some(Boolean))
      return bad(`it has more cells than the header. Put quotes around a cell that holds "${layout.delimiter}".`);
    if ("problem" in verdict) return bad(verdict.problem);
    const { number } = verdict;

    const record = filled(layout.consent);
    const answers = record.map(answerIn);
    if (filled(layout.optOut).some((cell) => !/^(?:no?|f|false|0|-)$/i.test(cell)))
      return bad(`${number} is marked as not to be called.`, number);
    if (answers.includes("no")) return bad(`${number} has not consented: "${record.join(", ")}".`, number);
    if (layout.consent.length > 0 && !answers.includes("yes")) {
      const what = record.length > 0 ? `"${record.join(", ")}" is no record of consent` : "no consent is recorded";
      return bad(`${what}. Write yes, or the date on which it was given.`);
    }

    const [zoneName] = filled(layout.timezone === undefined ? [] : [layout.timezone]);
    const timezone = zoneName && zoneOf(number.slice(0, 2) + zoneName, () => zoneNamed(zoneName, number));
    if (zoneName && !timezone) return bad(`unknown time zone "${zoneName}". Use a name such as America/New_York.`);
    if (
      !timezone &&
      !hasHours(zonesOf(number), () => nextCallTime({ to: number }, rules.now, rules.hours) !== undefined)
    )
      return bad(`${number} may be in time zones that share no calling hours. Give its zone in a "timezone" column.`);

    const facts = Object.fromEntries(factsAt.flatMap(([column, key]) => (cells[column] ? [[key, cells[column]]] : [])));
    return { line, to: number, timezone, consent: record.join(", ") || undefined, facts };
  };
}

/** Reads a CSV file as people save it. It throws a `ListError` only when no row can be read. */
export async function readList(bytes: Uint8Array, rules: ListRules): Promise<List> {
  const text = textOf(bytes);
  const layout = await layoutOf(text);
  const read = rowReader(layout, rules);
  const rows = new Map<string, CampaignRow>();
  const declinedOn = new Map<string, number>();
  const bad: BadRow[] = [];
  const duplicates: List["duplicates"] = [];
  for await (const row of rowsOf(text, layout.delimiter)) {
    if (row.line <= layout.headerLine) continue;
    if (rows.size + bad.length + duplicates.length === MAX_ROWS)
      throw new ListError(`The list has more than the limit of ${MAX_ROWS.toLocaleString("en")} rows. Split it.`);
    const reading = read(row);
    if ("problem" in reading) {
      bad.push({ line: row.line, problem: reading.problem });
      if (reading.declines) declinedOn.set(reading.declines, row.line);
      continue;
    }
    const first = rows.get(reading.to);
    if (first) duplicates.push({ line: row.line, firstLine: first.line });
    else rows.set(reading.to, reading);
  }
  for (const [number, line] of declinedOn) {
    const row = rows.get(number);
    if (row) bad.push({ line: row.line, problem: `line ${line} says that ${number} must not be called.` });
    rows.delete(number);
  }
  const facts = factColumns(layout).map(([, key]) => key);
  return {
    rows: [...rows.values()],
    bad: bad.sort((a, b) => a.line - b.line),
    duplicates,
    facts,
    hasConsent: layout.consent.length > 0,
  };
}

/** The cells of a list's column of numbers, whatever its other columns say. */
export async function numbersIn(bytes: Uint8Array): Promise<{ line: number; written: string }[]> {
  const text = textOf(bytes);
  const layout = await layoutOf(text);
  const numbers = [];
  for await (const { line, cells } of rowsOf(text, layout.delimiter))
    if (line > layout.headerLine) numbers.push({ line, written: cells[layout.number] ?? "" });
  return numbers;
}
