import { z } from "zod";
import { suggestion, valueAt } from "#language";

export interface Problem {
  path: PropertyKey[];
  message: string;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a set of keys and values",
  record: "a set of keys and values",
  function: "a function",
};

const UNITS: Record<string, string> = { string: "characters", array: "items" };

const MAX_DEPTH = 64;
export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

/** Whatever reads such data would run out of stack. Data that holds itself is too deep as well. */
export function isTooDeep(data: unknown, depth = 0): boolean {
  if (typeof data !== "object" || data === null) return false;
  return depth === MAX_DEPTH || Object.values(data).some((inner) => isTooDeep(inner, depth + 1));
}

function nameOf(path: readonly PropertyKey[]): string {
  const key = path.findLast((part) => typeof part === "string");
  if (key === undefined) return "this";
  return typeof path.at(-1) === "number" ? `an item of "${key}"` : `"${key}"`;
}

/** zod does not say which keys were allowed, except to an error map, which sees the schema. */
const errorMap: z.core.$ZodErrorMap = (issue) =>
  issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject
    ? Object.keys(issue.inst.shape).join(" ")
    : undefined;

function describe(issue: z.core.$ZodIssue, data: unknown, parent: PropertyKey[]): Problem[] {
  const path = [...parent, ...issue.path];
  const value = path.length > 0 ? valueAt(data, path.map(String).join(".")) : data;
  const one = (message: string) => [{ path, message: `${nameOf(path)} ${message}` }];
  if (value === undefined && issue.code !== "custom") return one("is missing.");
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `unknown key "${key}". ${suggestion(key, issue.message.split(" "))}`,
      }));
    case "invalid_type":
      return one(`must be ${KINDS[issue.expected] ?? issue.expected}.`);
    case "invalid_value": {
      const written = JSON.stringify(value);
      return one(
        `cannot be ${written}. ${suggestion(typeof value === "string" ? value : `${written}`, issue.values.map(String))}`,
      );
    }
    case "invalid_union": {
      // The alternative that was meant is the one whose type fits, with the fewest mistakes.
      const isMisfit = ({ code, path }: z.core.$ZodIssue) => code === "invalid_type" && path.length === 0;
      const fitting = issue.errors.filter((issues) => !issues.some(isMisfit));
      const readings = (fitting.length > 0 ? fitting : issue.errors.slice(0, 1)).map((issues) =>
        issues.flatMap((inner) => describe(inner, data, path)),
      );
      return readings.sort((a, b) => a.length - b.length)[0] ?? [];
    }
    case "too_small":
      return one(issue.origin === "number" ? `must be at least ${issue.minimum}.` : "must not be empty.");
    case "too_big":
      return one(
        issue.origin in UNITS
          ? `may have at most ${issue.maximum} ${UNITS[issue.origin]}.`
          : `must be at most ${issue.maximum}.`,
      );
    default:
      return [{ path, message: issue.message }];
  }
}

/** Checks data against a schema, and words what is wrong for a person. */
export function check<Output>(schema: z.ZodType<Output>, data: unknown): { value: Output } | { problems: Problem[] } {
  const result = schema.safeParse(data, { error: errorMap });
  if (result.success) return { value: result.data };
  return { problems: result.error.issues.flatMap((issue) => describe(issue, data, [])) };
}
