import { isSupportedCountry } from "libphonenumber-js/max";
import { z } from "zod";
import { field } from "#core";
import { phoneNumber } from "./phone-number.ts";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export const country = field.text.transform((written, context) => {
  const code = written.toUpperCase().replace(/^UK$/, "GB").replace(/^USA$/, "US");
  if (isSupportedCountry(code)) return code;
  context.addIssue({ code: "custom", message: `"${written}" is not a country's code, such as US or GB.` });
  return z.NEVER;
});

const endsOf = (span: string) => span.split(/\p{Pd}|\bto\b/u).map((end) => end.trim());

function minuteOf(written: string): number {
  const [, hour, minute = "0", half] = /^(\d\d?)(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m\.?)?$/i.exec(written) ?? [];
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  return hours * 60 + Number(minute);
}

const hours = field.text.transform((written, context) => {
  const [fromMinute = NaN, toMinute = NaN, ...rest] = endsOf(written).map(minuteOf);
  if (rest.length === 0 && fromMinute < toMinute && toMinute <= 24 * 60) return { fromMinute, toMinute };
  context.addIssue({ code: "custom", message: `"${written}" is not a span within one day, such as 09:00-20:00.` });
  return z.NEVER;
});

/** A day, or a run of days. */
const days = field.text.transform((written, context) => {
  const indexOf = (name: string) => DAYS.findIndex((day) => name.length > 1 && day.toLowerCase().startsWith(name));
  const [first = -1, last = first, ...rest] = endsOf(written.toLowerCase()).map(indexOf);
  if (rest.length === 0 && first >= 0 && last >= 0)
    return [...DAYS, ...DAYS].slice(first, (last < first ? last + DAYS.length : last) + 1);
  context.addIssue({ code: "custom", message: `"${written}" is not a day or a run of days, such as Mon-Fri.` });
  return z.NEVER;
});

/** The keys of agent.md that say for whom and why the agent calls, whom it may call, and when. */
export const dialSettings = {
  dial: z
    .strictObject({
      onBehalfOf: field.text.optional(),
      task: field.text.optional(),
      countries: field.list(country).optional(),
      numbers: field.list(phoneNumber).default([]),
      hours: hours.prefault("09:00-20:00"),
      days: field
        .list(days)
        .pipe(z.array(z.array(z.string())).min(1))
        .prefault("Mon-Sun"),
    })
    .transform(({ hours, days, ...rest }) => ({ ...rest, hours: { ...hours, days: days.flat() } }))
    .prefault({}),
};

export type DialSettings = z.infer<typeof dialSettings.dial>;
