import {
  codeIn,
  type ErrandView,
  type Exchange,
  type Json,
  keywordsOf,
  kindOf,
  mentions,
  spokenName,
  sumsIn,
} from "#core";
import { findValues, sentences, type ValueSpec, valueAt } from "#language";

/** One property of the result's schema. */
export interface Field {
  name: string;
  question: string;
  spec: ValueSpec;
}

const CODE = /\b(?:confirmation|reference|number|code|id|ticket)\b/;
const DOES_NOT_KNOW = /\b(?:don't|do not|can't|cannot|isn't|no idea|not sure|unable)\b/i;

function specOf(name: string, schema: unknown): ValueSpec {
  const label = spokenName(name);
  const [type] = [valueAt(schema, "type")].flat();
  const options = valueAt(schema, "enum");
  const format = String(valueAt(schema, "format") ?? label);
  if (Array.isArray(options))
    return {
      kind: "choice",
      options: options.map((value) => ({ value: String(value), phrases: [spokenName(String(value))] })),
    };
  if (type === "boolean") return { kind: "yes_no" };
  if (type === "number" || type === "integer")
    return { kind: ["other", "contract"].includes(kindOf(name)) && !/balance|owed/.test(label) ? "number" : "money" };
  if (/\b(?:date|day)\b/.test(format)) return { kind: "date" };
  if (/\btime\b/.test(format)) return { kind: "time" };
  if (CODE.test(label)) return { kind: "digits" };
  return /\bname\b/.test(label) ? { kind: "name" } : { kind: "text", label };
}

export function fieldsOf({ resultSchema }: ErrandView): Field[] {
  return Object.entries(valueAt(resultSchema, "properties") ?? {}).map(([name, schema]) => {
    const spec = specOf(name, schema);
    const description = String(valueAt(schema, "description") ?? "");
    const plain =
      spec.kind === "yes_no"
        ? `Could you tell me, yes or no: ${spokenName(name)}?`
        : `Could you tell me the ${spokenName(name).replace(/(?:confirmation|reference)$/, "$& number")}?`;
    return { name, spec, question: description.endsWith("?") ? description : plain };
  });
}

function valueIn(text: string, { spec }: Field, today: string, asked: boolean): Json | undefined {
  if (spec.kind === "digits") return codeIn(text);
  if (spec.kind === "money")
    return sumsIn(text, asked).at(-1)?.value ?? findValues(text, spec, { today, asked })[0]?.value;
  const isDodged =
    DOES_NOT_KNOW.test(text) && (spec.kind === "text" || spec.kind === "name" || /\bknow|sure|idea\b/.test(text));
  return isDodged || text.endsWith("?") ? undefined : findValues(text, spec, { today, asked: true })[0]?.value;
}

/** The fields that one turn gives: by answering the question for one, by naming it, or as a reference or an accepted term. */
export function fieldsIn(
  { asked, said }: Exchange,
  errand: ErrandView,
  { today, isFinal }: { today: string; isFinal: boolean },
): Record<string, Json> {
  const { fields, references, accepted = {} } = errand.notes;
  const all = fieldsOf(errand);
  const found = all.flatMap((field) => {
    const { name, spec, question } = field;
    const statements = sentences(said).filter((sentence) => !sentence.endsWith("?"));
    const isOnly = all.filter((other) => other.spec.kind === spec.kind).length === 1;
    // "You're booked for Tuesday at nine" gives the date and the time without naming them.
    const isImplied = isFinal && isOnly && (spec.kind === "date" || spec.kind === "time");
    const naming =
      spec.kind === "yes_no" || spec.kind === "text"
        ? []
        : statements.filter((sentence) => isImplied || mentions(sentence, name));
    const reference = Object.entries(references).findLast(
      ([label]) => keywordsOf(name).includes(label) || (isOnly && /confirmation|reference/.test(name)),
    );
    const term = Object.entries(accepted).find(
      ([term, value]) =>
        term === name ||
        (isOnly && spec.kind === "money" && kindOf(term) === kindOf(name) && typeof value === "number"),
    );
    // A price that is only offered is not a result.
    const isOffered =
      spec.kind === "money" && Object.keys(errand.limits).some((limit) => kindOf(limit) === kindOf(name));
    const value =
      (spec.kind === "digits" ? reference?.[1] : term?.[1]) ??
      (asked.endsWith(question) ? valueIn(statements.join(" ") || said, field, today, true) : undefined) ??
      (isOffered
        ? undefined
        : naming.map((sentence) => valueIn(sentence, field, today, false)).findLast((each) => each !== undefined));
    return value === undefined || value === fields[name] ? [] : [[name, value] as const];
  });
  return Object.fromEntries(found);
}
