export const VALUE_KINDS = [
  "number",
  "money",
  "date",
  "time",
  "digits",
  "name",
  "spelling",
  "email",
  "address",
  "choice",
  "yes_no",
  "text",
] as const;

export type ValueKind = (typeof VALUE_KINDS)[number];

export type Value = string | number | boolean;

export interface ValueSpec {
  kind: ValueKind;
  /** For digits: exactly how many. */
  length?: number;
  /** For a choice. An option is named by its value or by any of its phrases. */
  options?: readonly { value: string; phrases: readonly string[] }[];
  /** For a date that lies in the past, such as a date of birth. It needs a year. */
  past?: boolean;
  /** For a time said without a.m. or p.m.: it falls in the twelve hours from this one. The default is 7. */
  earliestHour?: number;
  /** For text: what the answer may be called, as in "the company is". */
  label?: string;
}

/** Stands for today where it matters only whether there is a value, and not which. */
export const ANY_DAY = "2100-01-01";

export interface ValueContext {
  /** YYYY-MM-DD, in the caller's local time. */
  today: string;
  /** Whether the words answer a question about this value, so that a bare answer counts. */
  asked: boolean;
}

/** A stretch of tokens, from `from` up to but not including `to`, that has the form of a value. */
export interface Mention {
  /** Undefined for one that is impossible or ambiguous. It still replaces a value that it corrects. */
  value: Value | undefined;
  from: number;
  to: number;
  /** Whether it shows what kind of value it is without a question before it. */
  evident: boolean;
}
