import { plainWords, sayList, type Value, valueAt } from "#language";
import type { AnsweredBy, Errand, ErrandReport, Notes, Verdict } from "../errand.ts";
import type { CallEvent, ToolRequest } from "../events.ts";
import { sayTerms } from "./offers.ts";
import { COMPLETES, referencesIn } from "./remarks.ts";
import { saySubject } from "./requests.ts";
import { ERRAND_TOOL, TODO_TOOL } from "./tools.ts";

const UNFINISHED: Record<AnsweredBy | "nobody", string> = {
  nobody: "The call ended before anybody spoke.",
  person: "The call ended in the middle of the conversation.",
  menu: "The call ended in a phone menu.",
  voicemail: "The call reached voicemail, and no message was left.",
  screener: "A call screener answered, and did not put the call through.",
  hold: "The call ended on hold.",
};

/** The fields that the result still lacks: of the required ones, or of all if none is required. */
export function missingFields({ resultSchema }: Errand, { fields }: Notes): string[] {
  const required = valueAt(resultSchema, "required");
  const isGiven = Array.isArray(required) && required.length > 0;
  const wanted = isGiven ? required : Object.keys(valueAt(resultSchema, "properties") ?? {});
  return wanted.filter((name) => fields[name] === undefined);
}

function withRequest(notes: Notes, { name, args }: ToolRequest): Notes {
  if (name === ERRAND_TOOL.acceptOffer) return { ...notes, accepted: args as Record<string, Value> };
  if (name === TODO_TOOL) return { ...notes, todo: valueAt(args, "items") as string[] };
  if (name !== ERRAND_TOOL.note) return notes;
  const { references, fields } = args as Partial<Notes>;
  return { ...notes, references: { ...notes.references, ...references }, fields: { ...notes.fields, ...fields } };
}

/** An acceptance counts from the moment that the gate lets it through, since the far end may have heard it. */
export function notesOf(log: readonly CallEvent[]): Notes {
  let notes: Notes = { todo: [], references: {}, fields: {} };
  for (const event of log) {
    if (event.type === "call_start" && event.errand) notes = event.errand.notes;
    if (event.type === "tool_start") notes = withRequest(notes, event);
    if (event.type === "speak_end")
      notes = { ...notes, references: { ...notes.references, ...referencesIn(event.text) } };
  }
  return notes;
}

/** What the notes hold, in sentences. */
function findingsOf({ accepted, references, fields }: Notes): string {
  const terms = accepted && sayTerms(accepted);
  const noted = Object.values(references);
  const others = Object.entries(fields).filter(
    ([name, value]) => accepted?.[name] !== value && !noted.includes(String(value)),
  );
  const details = [...others, ...Object.entries(references)].map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const sentences = [
    accepted && `Accepted ${terms || "the offer"}.`,
    details.length > 0 && `Noted ${details.join("; ")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** How a call ends that lacks these facts. */
export function verdictOn(missing: string[]): Verdict {
  return { status: "needs_info", summary: `They asked for the ${sayList(missing.map(saySubject), "and")}.`, missing };
}

/** The last thing that the owner was asked for, if no answer came. */
function unansweredIn(log: readonly CallEvent[]): string | undefined {
  const ask = log.filter((event) => event.type === "tool_start").findLast(({ name }) => name === ERRAND_TOOL.askOwner);
  const hasFailed = log.some(
    (event) =>
      (event.type === "tool_result" || event.type === "tool_abandon") &&
      event.run === ask?.run &&
      event.result.status !== "ok",
  );
  return ask && hasFailed ? String(valueAt(ask.args, "fact")) : undefined;
}

/** The far end often hangs up first, so a call with no verdict may still have done its job. */
function unconcluded(log: readonly CallEvent[], notes: Notes, party: AnsweredBy | undefined): Verdict {
  const errand = log.find((event) => event.type === "call_start")?.errand;
  const outcome = log.find((event) => event.type === "call_end")?.outcome;
  const acceptedAt = log.findIndex((event) => event.type === "tool_start" && event.name === ERRAND_TOOL.acceptOffer);
  const before = notesOf(log.slice(0, Math.max(1, acceptedAt)));
  const gains = (part: "references" | "fields") => JSON.stringify(notes[part]) !== JSON.stringify(before[part]);
  const needsDeal = Object.keys(errand?.limits ?? {}).length > 0;
  const isApplied =
    acceptedAt >= 0 &&
    log.slice(acceptedAt).some((event) => event.type === "turn" && COMPLETES.test(plainWords(event.text)));
  const hasResult = notes.accepted
    ? gains("references") || isApplied || outcome === "completed"
    : gains("fields") && !needsDeal;
  if (errand && hasResult && missingFields(errand, notes).length === 0) return { status: "done", summary: "" };
  const unanswered = unansweredIn(log);
  if (party === "person" && unanswered) return verdictOn([unanswered]);
  if (party === "person" && outcome === "completed")
    return { status: "failed", summary: "The agent ended the call with no result." };
  return { status: party === "voicemail" ? party : "dropped", summary: UNFINISHED[party ?? "nobody"] };
}

/** What came of an outbound call. The log may break off anywhere, as it does when a server is killed. */
export function reportOf(log: readonly CallEvent[]): ErrandReport {
  const parties = log.flatMap((event) => (event.type === "answered" ? event.by : []));
  const last = parties.at(-1);
  const answeredBy = parties.includes("person") && last !== "voicemail" ? "person" : last;
  const notes = notesOf(log);
  const verdicts = log.filter((event) => event.type === "verdict");
  const verdict =
    verdicts.find(({ status }) => status === "opted_out") ?? verdicts.at(-1) ?? unconcluded(log, notes, last);
  const { status, summary, missing = [], callBackAt } = verdict;
  return { status, answeredBy, summary: `${summary} ${findingsOf(notes)}`.trim(), missing, callBackAt, notes };
}
