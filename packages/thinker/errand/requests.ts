import { dateOf, ERRAND_TOOL, type Errand, factFor, type Likeness, requestedIn, type View } from "#core";
import { sayValue, valueAt } from "#language";

/** Something that the far end asked for, with the fact that answers it if there is one. */
export interface Request {
  subject: string;
  asked: string;
  value?: string;
}

/** The errand's facts and secrets, with those that the owner has given during the call. */
export function factsOf({ entries, call }: View, { facts, secrets, onBehalfOf, notes }: Errand): [string, string][] {
  const given = entries.flatMap((entry): [string, string][] =>
    entry.role === "tool" && entry.name === ERRAND_TOOL.askOwner && entry.result?.status === "ok"
      ? [[String(valueAt(entry.args, "fact")), String(entry.result.value)]]
      : [],
  );
  const references = Object.entries(call.ringBack ? {} : notes.references).map(([name, code]): [string, string] => [
    `${name} number`,
    code,
  ]);
  return [...given, ...Object.entries({ ...facts, ...secrets }), ...references, ["name", onBehalfOf]];
}

/** What the words ask the agent for. */
export function requestsIn(text: string, view: View, errand: Errand, likeness: Likeness): Promise<Request[]> {
  const facts = factsOf(view, errand);
  return Promise.all(
    requestedIn(text).map(async (request) => ({ ...request, value: await factFor(request.subject, facts, likeness) })),
  );
}

/** A fact as it is said: a date in words, and a code digit by digit. */
export function sayFact(value: string): string {
  const date = dateOf(value);
  if (date) return sayValue(date, "date", { past: true });
  return /^\d[\d -]{2,}\d$/.test(value) ? sayValue(value.replace(/\D/g, ""), "digits") : value;
}
