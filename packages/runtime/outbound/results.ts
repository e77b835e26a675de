import { setImmediate } from "node:timers/promises";
import type { Json } from "#core";
import { spreadsheetRows, type TaskView } from "#dialer";

const COLUMNS = ["line", "phone", "status", "calls", "last_call_at", "answered_by", "summary", "missing"];
/** A model may name fields freely, and a column for each would grow with the square of the rows. */
const MAX_COLUMNS = 200;
/** A server writes them between audio frames. */
const ROWS_AT_A_TIME = 200;
/** Excel needs it to read UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
const GROUPS = { facts: "", fields: "result_", references: "reference_" } as const;

function namedValues(task: TaskView) {
  return Object.entries(GROUPS).flatMap(([group, prefix]) =>
    Object.entries(task[group as keyof typeof GROUPS]).map(([key, value]) => {
      const name = prefix + key;
      return [COLUMNS.includes(name) ? `list_${name}` : name, value] as const;
    }),
  );
}

/** A campaign's rows as CSV. The header needs the name of every fact and field, so they are all read first. */
export async function* resultsCsv(tasks: AsyncIterable<TaskView>): AsyncIterable<string> {
  const names = new Set<string>();
  // As JSON, a row takes a fraction of the memory.
  const held: string[] = [];
  for await (const task of tasks) {
    const { line, to, status, calls, summary, missing } = task;
    const last = calls.at(-1);
    const values = new Map(namedValues(task));
    for (const name of values.keys()) if (names.size < MAX_COLUMNS) names.add(name);
    const cells = [line, to, status, calls.length, last?.startedAt, last?.answeredBy, summary, missing.join(", ")];
    const named = [...names].map((name) => values.get(name));
    const more = [...values].filter(([name]) => !names.has(name));
    held.push(JSON.stringify([...cells, ...named, ...(more.length > 0 ? [Object.fromEntries(more)] : [])]));
  }
  const header = [...COLUMNS, ...names, ...(names.size === MAX_COLUMNS ? ["more"] : [])];
  yield BYTE_ORDER_MARK + spreadsheetRows([header]);
  for (let start = 0; start < held.length; start += ROWS_AT_A_TIME) {
    const rows = held.slice(start, start + ROWS_AT_A_TIME).map((row): Json[] => JSON.parse(row));
    yield spreadsheetRows(rows.map((row) => header.map((_, column) => row[column] ?? null)));
    await setImmediate();
  }
}
