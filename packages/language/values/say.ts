import { MONTHS, WEEKDAYS } from "../reading/calendar-names.ts";
import { digitWords } from "../reading/number-words.ts";
import { readAloud } from "../reading/read-aloud.ts";
import { dayFromIso, partsOf } from "./calendar.ts";
import type { Value, ValueKind } from "./value.ts";

/** Written out because the first use of `Intl` loads locale data, which stalls the media loop. */
function withCommas(figures: string): string {
  return figures.replace(/(?<![\d.])\d{4,21}(?!\d)/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ","));
}

function sayMoney(amount: number): string {
  return `${amount < 0 ? "-" : ""}$${withCommas(Math.abs(amount).toFixed(2).replace(/\.00$/, ""))}`;
}

function sayDate(iso: string, past: boolean): string {
  const { year, month, day, weekday } = partsOf(dayFromIso(iso));
  if (Number.isNaN(day)) return iso;
  const suffix = day >= 11 && day <= 13 ? "th" : (["th", "st", "nd", "rd"][day % 10] ?? "th");
  const date = `${MONTHS[month - 1]} ${day}${suffix}`;
  return past ? `${date}, ${year}` : `${WEEKDAYS[weekday]}, ${date}`;
}

function sayTime(time: string): string {
  const [, hours, minutes] = /^(\d\d?):(\d\d)$/.exec(time) ?? [];
  if (!hours) return time;
  return `${Number(hours) % 12 || 12}${minutes === "00" ? "" : `:${minutes}`} ${Number(hours) < 12 ? "AM" : "PM"}`;
}

/** In the usual form where that is read digit by digit, and otherwise spaced out. */
function sayDigits(digits: string): string {
  if (!/^\d+$/.test(digits)) return digits;
  const usual = digits.replace(/^(\d{3})?(\d{3})(\d{4})$/, (_, ...groups: unknown[]) =>
    groups.slice(0, 3).filter(Boolean).join("-"),
  );
  const spoken = readAloud(usual).map((entry) => entry.spoken.replaceAll(",", ""));
  return spoken.join(" ") === digitWords(digits) ? usual : [...digits].join(" ");
}

function saySpelling(spelled: string): string {
  const runs = spelled.match(/\p{L}+|\d+/gu) ?? [];
  return runs.map((run) => [...run].join(/\d/.test(run) ? " " : "-")).join(", ");
}

/** A value as it is written in a transcript, in a form that `readAloud` says properly. One not in its kind's form is left as it is. */
export function sayValue(value: Value, kind: ValueKind, { past = false }: { past?: boolean | undefined } = {}): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  const text = String(value);
  const isQuantity = typeof value === "number" || /^-?\d+(?:\.\d+)?$/.test(text);
  if (kind === "number" && isQuantity) return withCommas(text);
  if (kind === "money" && isQuantity) return sayMoney(Number(value));
  if (kind === "date") return sayDate(text, past);
  if (kind === "time") return sayTime(text);
  if (kind === "address") return text.replace(/(?<!\d)\d{4,}(?=$|-\d{4}$)/g, sayDigits);
  if (kind === "spelling") return saySpelling(text);
  return kind === "digits" ? sayDigits(text) : text;
}

export function sayList(items: readonly string[], conjunction: "and" | "or"): string {
  if (items.length <= 2) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(", ")}, ${conjunction} ${items.at(-1)}`;
}
