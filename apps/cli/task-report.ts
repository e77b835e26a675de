import type { Limit } from "#core";
import type { TaskView } from "#runtime";
import { harmless, paint } from "./terminal.ts";

export function printField(label: string, text: string): void {
  if (text) console.log(`${paint("gray", harmless(label).padEnd(10))} ${harmless(text)}`);
}

function boundOf(limit: Limit): string {
  if ("max" in limit) return `at most ${limit.max}`;
  if ("min" in limit) return `at least ${limit.min}`;
  if ("oneOf" in limit) return limit.oneOf.join(" or ");
  return limit.equals === false ? "none" : String(limit.equals);
}

export function printLimits(limits: Record<string, Limit>): void {
  const bounds = Object.entries(limits).map(([name, limit]) => `${name}: ${boundOf(limit)}`);
  const none = `no offer, since it has no limit. Give "limits" in --facts, or a --task in single quotes: 'accept $80 or less'.`;
  printField("Accepts", bounds.join("; ") || none);
}

export function printResult({ id, status, summary, fields, references, todo, missing, nextCallAt }: TaskView): void {
  const listed = (values: object) =>
    Object.entries(values)
      .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
      .join("; ");
  printField("Outcome", status);
  printField("Summary", summary);
  printField("Fields", listed(fields));
  printField("References", listed(references));
  printField("To do", todo.join("; "));
  printField("Missing", missing.join(", "));
  printField("Next call", nextCallAt ? `${new Date(nextCallAt).toLocaleString()}, if "sealine serve" is running` : "");
  printField("Task", id);
}
