import { dayFromIso, isoFromDay, partsFromDigits, resolveDate } from "./calendar.ts";
import { fitLength } from "./digits.ts";
import { clockFromFigures, clockValue } from "./times.ts";
import type { Value, ValueContext, ValueSpec } from "./value.ts";

/** The value that a caller typed, given without the closing #. The star key is the decimal point. */
export function valueFromKeys(
  keys: string,
  spec: ValueSpec,
  context: Pick<ValueContext, "today"> & Partial<ValueContext>,
): Value | undefined {
  if (spec.kind === "money" || spec.kind === "number") {
    const form = spec.kind === "money" ? /^\d{0,13}(?:\*\d{0,2})?$/ : /^\d{0,15}(?:\*\d{0,6})?$/;
    return form.test(keys) && /\d/.test(keys) ? Number(keys.replace("*", ".")) : undefined;
  }
  if (!/^\d+$/.test(keys)) return undefined;
  switch (spec.kind) {
    case "digits":
      return fitLength(keys, spec.length);
    case "yes_no":
      return keys === "1" || keys === "2" ? keys === "1" : undefined;
    case "choice":
      return spec.options?.[Number(keys) - 1]?.value;
    case "time": {
      const clock = clockFromFigures(keys);
      return clock && clockValue(clock, spec.earliestHour);
    }
    case "date": {
      const parts = partsFromDigits(keys);
      const day = parts && resolveDate(parts, dayFromIso(context.today), spec.past ?? false);
      return day === undefined ? undefined : isoFromDay(day);
    }
    case "name":
    case "spelling":
    case "email":
    case "address":
    case "text":
      return undefined;
  }
}
