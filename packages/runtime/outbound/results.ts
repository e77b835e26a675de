import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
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

/** Writes the rows' cells as JSON, a batch to a line, and resolves with the names of the columns after `COLUMNS`. */
async function spool(tasks: AsyncIterable<TaskView>, file: FileHandle): Promise<string[]> {
  const names = new Set<string>();
  const batch: unknown[] = [];
  const flush = () => file.appendFile(`${JSON.stringify(batch.splice(0))}\n`);
  for await (const task of tasks) {
    const { line, to, status, calls, summary, missing } = task;
    const last = calls.at(-1);
    const values = new Map(namedValues(task));
    for (const name of values.keys()) if (names.size < MAX_COLUMNS) names.add(name);
    const cells = [line, to, status, calls.length, last?.startedAt, last?.answeredBy, summary, missing.join(", ")];
    const named = [...names].map((name) => values.get(name));
    const more = [...values].filter(([name]) => !names.has(name));
    batch.push([...cells, ...named, ...(more.length > 0 ? [Object.fromEntries(more)] : [])]);
    if (batch.length === ROWS_AT_A_TIME) await flush();
  }
  await flush();
  return [...names, ...(names.size === MAX_COLUMNS ? ["more"] : [])];
}

/** A campaign's rows as CSV. The header needs the name of every fact and field, so the rows first go through a file. */
export async function* resultsCsv(tasks: AsyncIterable<TaskView>): AsyncIterable<string> {
  const path = join(tmpdir(), `sealine-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    // With no name, the file cannot outlast the process.
    await rm(path);
    const header = [...COLUMNS, ...(await spool(tasks, file))];
    yield BYTE_ORDER_MARK + spreadsheetRows([header]);
    let rest = "";
    for await (const chunk of file.createReadStream({ start: 0, encoding: "utf8", autoClose: false })) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() ?? "";
      const rows = lines.flatMap((line): Json[][] => JSON.parse(line));
      yield spreadsheetRows(rows.map((row) => header.map((_, column) => row[column] ?? null)));
    }
  } finally {
    await file.close();
  }
}
