import { type CallEvent, historyOf, type Json, spokenName } from "#core";
import { SECRET_PLACEHOLDER, valueAt } from "#language";
import { type Db, plain } from "#store";

const REMEMBERED_CALLS = 3;
const MAX_CHARACTERS = 300;

/** Whom a check has passed, if it says. A secret's placeholder is the same in every call, and so names nobody. */
export function personIn(result: Json): string | undefined {
  const person = valueAt(result, "verified") === true ? valueAt(result, "person") : undefined;
  const name = typeof person === "string" || typeof person === "number" ? plain(String(person)) : "";
  return name.trim() && name.length <= MAX_CHARACTERS && name.search(SECRET_PLACEHOLDER) < 0 ? name : undefined;
}

/** A call in which two people were verified is remembered for neither. */
export function verifiedPersonIn(log: readonly CallEvent[]): string | undefined {
  const people = log.map((event) =>
    event.type === "tool_result" && event.result.status === "ok" && valueAt(event.result.value, "verified") === true
      ? { name: personIn(event.result.value) }
      : undefined,
  );
  const passed = people[log.findIndex(({ type }) => type === "verified") - 1]?.name;
  return people.every((person) => !person || person.name === passed) ? passed : undefined;
}

/** What the caller first asked for, and what was done. Another call's placeholders would stand for the wrong secrets. */
export function inboundSummary(log: readonly CallEvent[]): string {
  const { entries } = historyOf(log);
  const opening = entries.find((entry) => entry.role === "caller" && entry.text.split(" ").length > 2);
  const deeds = entries.flatMap((entry) => {
    if (entry.role !== "tool" || !entry.changes || entry.result?.status !== "ok") return [];
    const isCheck = valueAt(entry.result.value, "verified") !== undefined;
    const details = Object.entries(Object(entry.args)).map(
      ([name, value]) => `${spokenName(name)}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    return isCheck ? [] : `${spokenName(entry.name)}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
  });
  const said =
    opening?.role === "caller" ? `They said: "${opening.text.slice(0, MAX_CHARACTERS)}"` : "They asked for nothing.";
  const done = deeds.length > 0 ? `Done: ${deeds.join("; ").slice(0, 2 * MAX_CHARACTERS)}.` : "Nothing was changed.";
  return `${said} ${done}`.replace(SECRET_PLACEHOLDER, "[secret]");
}

/** The latest first. */
export async function earlierCallsOf(
  db: Db,
  agent: string,
  person: string,
): Promise<{ date: string; summary: string }[]> {
  const rows = await db
    .selectFrom("debriefs")
    .select(["started_at", "debrief"])
    .where("agent", "=", agent)
    .where("person", "=", person)
    .orderBy("started_at", "desc")
    .limit(REMEMBERED_CALLS)
    .execute();
  return rows.map(({ started_at, debrief }) => ({
    date: started_at.slice(0, 10),
    summary: JSON.parse(debrief ?? "{}").summary,
  }));
}
