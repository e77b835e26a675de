import { diffArrays } from "diff";
import { plainWords } from "#language";
import type { Line } from "./account.ts";
import type { Version } from "./result.ts";
import { withoutSecretNumbers } from "./secrets.ts";

/** A line of the original beside its counterpart in the replay. Either may have none. */
export interface Row {
  was?: Line;
  now?: Line;
  same: boolean;
}

export type Change = "words" | "tool calls" | "outcome";

function keyed(line: Line) {
  const text = withoutSecretNumbers(line.text);
  return { line, key: line.who === "tool" ? text : plainWords(text) };
}

type Keyed = ReturnType<typeof keyed>;

/** Where exactly the same speech is cut off depends on the line's delay. */
function isSame(a: Keyed, b: Keyed): boolean {
  const bothCut = a.line.cut && b.line.cut && (a.key.startsWith(b.key) || b.key.startsWith(a.key));
  return a.line.who === b.line.who && (a.key === b.key || bothCut === true);
}

/** Lines up two transcripts. Between lines that are the same, one speaker's lines are paired in order. */
export function rowsOf(was: readonly Line[], now: readonly Line[]): Row[] {
  const [olds, news] = [[...was], [...now]];
  const rows: Row[] = [];
  let changed: [Line[], Line[]] = [[], []];
  const pairUp = () => {
    const [removed, added] = changed;
    for (const part of diffArrays(removed, added, { comparator: (a, b) => a.who === b.who }))
      for (const _ of part.value)
        rows.push({
          was: part.added ? undefined : removed.shift(),
          now: part.removed ? undefined : added.shift(),
          same: false,
        });
    changed = [[], []];
  };
  for (const { added, removed, count } of diffArrays(was.map(keyed), now.map(keyed), { comparator: isSame })) {
    if (removed) changed[0].push(...olds.splice(0, count));
    else if (added) changed[1].push(...news.splice(0, count));
    else {
      pairUp();
      for (const line of olds.splice(0, count)) rows.push({ was: line, now: news.shift(), same: true });
    }
  }
  pairUp();
  return rows;
}

/** In what a replay differs from a stored call. */
export function changesOf(rows: readonly Row[], was: Version, now: Version): Change[] {
  const speakers = rows.flatMap((row) => (row.same ? [] : (row.was ?? row.now)?.who));
  const found: Record<Change, boolean> = {
    words: speakers.some((who) => who === "caller" || who === "agent"),
    "tool calls": speakers.some((who) => who === "tool" || who === "line"),
    outcome: was.outcome !== undefined && (was.outcome !== now.outcome || was.status !== now.status),
  };
  return (Object.keys(found) as Change[]).filter((change) => found[change]);
}
