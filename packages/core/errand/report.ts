import { valueAt } from "#language";
import type { AnsweredBy, Errand, ErrandReport, Notes, Verdict } from "../errand.ts";
import type { CallEvent, Json, ToolRequest } from "../events.ts";

export const ERRAND_TOOL = { note: "note", acceptOffer: "accept_offer", askOwner: "ask_owner" } as const;

const UNFINISHED: Record<AnsweredBy | "nobody", string> = {
  nobody: "The call ended before anybody spoke.",
  person: "The call ended in the middle of the conversation.",
  menu: "The call ended in a phone menu.",
  voicemail: "The call reached voicemail, and no message was left.",
  screener: "A call screener answered, and did not put the call through.",
  hold: "The call ended on hold.",
};

/** The result's fields that a task cannot do without: the required ones, or all of them if none is. */
export function missingFields({ resultSchema }: Errand, { fields }: Notes): string[] {
  const required = valueAt(resultSchema, "required");
  const wanted = Array.isArray(required) ? required : Object.keys(valueAt(resultSchema, "properties") ?? {});
  return wanted.filter((name) => fields[name] === undefined);
}

function withRequest(notes: Notes, { name, args }: ToolRequest): Notes {
  if (name === ERRAND_TOOL.acceptOffer) return { ...notes, accepted: args as Record<string, Json> };
  if (name !== ERRAND_TOOL.note) return notes;
  const { todo = notes.todo, references, fields } = args as Partial<Notes>;
  return { ...notes, todo, references: { ...notes.references, ...references }, fields: { ...notes.fields, ...fields } };
}

/** An acceptance counts from the moment that the gate lets it through, since the far end may have heard it. */
export function notesOf(log: readonly CallEvent[]): Notes {
  let notes: Notes = { todo: [], references: {}, fields: {} };
  for (const event of log) {
    if (event.type === "call_start" && event.errand) notes = event.errand.notes;
    if (event.type === "tool_start") notes = withRequest(notes, event);
  }
  return notes;
}

/** What came of an outbound call. The log may break off anywhere, as it does when a server is killed. */
export function reportOf(log: readonly CallEvent[]): ErrandReport {
  const parties = log.flatMap((event) => (event.type === "answered" ? event.by : []));
  const last = parties.at(-1);
  const answeredBy = parties.includes("person") && last !== "voicemail" ? "person" : last;
  const verdicts = log.filter((event) => event.type === "verdict");
  const unfinished: Verdict = {
    status: last === "voicemail" ? last : "dropped",
    summary: UNFINISHED[last ?? "nobody"],
  };
  const verdict = verdicts.find(({ status }) => status === "opted_out") ?? verdicts.at(-1) ?? unfinished;
  const { status, summary, missing = [], callBackAt } = verdict;
  return { status, answeredBy, summary, missing, callBackAt, notes: notesOf(log) };
}
