import { DAY_MS } from "../durations.ts";
/** Days are counted from 1970-01-01 in UTC, where no clock change can make one longer than another. */
export type Day = number;

export interface DateParts {
  year?: number | undefined;
  /** From 1 to 12. */
  month?: number | undefined;
  day: number;
}

export const dayFromIso = (iso: string): Day => Date.parse(`${iso}T00:00:00Z`) / DAY_MS;
export const isoFromDay = (day: Day): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export function partsOf(day: Day): { year: number; month: number; day: number; weekday: number } {
  const date = new Date(day * DAY_MS);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    weekday: date.getUTCDay(),
  };
}

function existingDay(year: number, month: number, day: number): Day | undefined {
  const found = Date.UTC(year, month - 1, day) / DAY_MS;
  const parts = partsOf(found);
  return year >= 1900 && year < 2200 && parts.month === month && parts.day === day ? found : undefined;
}

/** How far ahead a two-digit year is taken to lie, when the date is not known to be past. */
const YEARS_AHEAD = 20;

/** The day that the parts name: the next such day from today on or, with `past`, one that has already come. */
export function resolveDate({ year, month, day }: DateParts, today: Day, past: boolean): Day | undefined {
  const now = partsOf(today);
  if (year !== undefined && month !== undefined) {
    const latest = past ? today : today + YEARS_AHEAD * 365;
    const readings = (year < 100 ? [2000 + year, 1900 + year] : [year]).map((full) => existingDay(full, month, day));
    return readings.find((found) => found !== undefined && (found <= latest || (!past && year >= 100)));
  }
  if (past) return undefined;
  // Four steps reach the next 29 February, and the next month with a 31st.
  for (let step = 0; step <= 4; step++) {
    const months = now.month - 1 + step;
    const found =
      month === undefined
        ? existingDay(now.year + Math.floor(months / 12), (months % 12) + 1, day)
        : existingDay(now.year + step, month, day);
    if (found !== undefined && found >= today) return found;
  }
  return undefined;
}

/** Digits without separators, as MMDD, MMDDYY or MMDDYYYY. */
export function partsFromDigits(digits: string): DateParts | undefined {
  const [, month, day, year] = /^(\d\d)(\d\d)(\d\d|\d{4})?$/.exec(digits) ?? [];
  return month && day ? { month: Number(month), day: Number(day), year: year ? Number(year) : undefined } : undefined;
}
