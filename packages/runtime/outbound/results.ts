import { spreadsheet, type TaskView } from "#dialer";

const COLUMNS = ["line", "phone", "status", "calls", "last_call_at", "answered_by", "summary", "missing"];
/** A model may name fields freely, and a column for each would grow with the square of the rows. */
const MAX_COLUMNS = 200;
const GROUPS = { facts: "", fields: "result_", references: "reference_" } as const;

function namedValues(task: TaskView) {
  return Object.entries(GROUPS).flatMap(([group, prefix]) =>
    Object.entries(task[group as keyof typeof GROUPS]).map(([key, value]) => {
      const name = prefix + key;
      return [COLUMNS.includes(name) ? `list_${name}` : name, value] as const;
    }),
  );
}

/** A campaign's rows as CSV. They are read twice, since the header needs the name of every fact and field. */
export async function* resultsCsv(tasks: () => AsyncIterable<TaskView>): AsyncIterable<string> {
  const names = new Set<string>();
  for await (const task of tasks()) {
    for (const [name] of namedValues(task)) if (names.size < MAX_COLUMNS) names.add(name);
  }
  const hasMore = names.size === MAX_COLUMNS;
  async function* rows() {
    for await (const task of tasks()) {
      const { line, to, status, calls, summary, missing } = task;
      const last = calls.at(-1);
      const values = new Map(namedValues(task));
      const more = hasMore ? [Object.fromEntries([...values].filter(([name]) => !names.has(name)))] : [];
      const named = [...names].map((name) => values.get(name));
      yield [
        line,
        to,
        status,
        calls.length,
        last?.startedAt,
        last?.answeredBy,
        summary,
        missing.join(", "),
        ...named,
        ...more,
      ];
    }
  }
  yield* spreadsheet([...COLUMNS, ...names, ...(hasMore ? ["more"] : [])], rows());
}
