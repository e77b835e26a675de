import { LEADING_ABBREVIATIONS, NUMBER_LABELS, opensSentence, TRAILING_ABBREVIATIONS, UNITS } from "./abbreviations.ts";
import { MONTH_FORMS, WEEKDAY_FORMS } from "./calendar-names.ts";

function isAbbreviation(stem: string): boolean {
  const lower = stem.toLowerCase();
  const shortName = /^[A-Z]/.test(stem) && !/^(?:may|june|july|march|april|.{6,})$/.test(lower);
  return (
    TRAILING_ABBREVIATIONS.has(lower) ||
    UNITS.has(stem) ||
    (shortName && (MONTH_FORMS.has(lower) || WEEKDAY_FORMS.has(lower))) ||
    /^[A-Z]$|(?:^|[\d-])(?:[A-Za-z]{1,2}\.)+[A-Za-z]$/.test(stem)
  );
}

/** Whether a sentence ends with this word. Undefined when only the next word, not yet given, can tell. */
export function endsSentence(word: string, next: string | undefined): boolean | undefined {
  const bare = word.slice(-40).replace(/^["“'(]+|["”'’)]+$/g, "");
  if (/[!?…。！？؟।]$/.test(bare)) return true;
  if (!bare.endsWith(".")) return false;
  const stem = bare.slice(0, -1);
  if (LEADING_ABBREVIATIONS.has(stem.toLowerCase())) return false;
  if (NUMBER_LABELS.has(stem.toLowerCase())) return next === undefined ? undefined : !/^#?\d+[A-Z]?[.,?!]?$/.test(next);
  if (!isAbbreviation(stem)) return true;
  return next === undefined ? undefined : opensSentence(next);
}
