import { MONTH_FORMS, WEEKDAY_FORMS } from "./calendar-names.ts";
import { isNumberWord } from "./number-words.ts";

const PHRASE_OPENERS = new Set(
  `and but or so because although unless until while when where which if since before after with without for from at on
  in about by to through during between`.split(/\s+/),
);

/** Words that lean on the next one: "would like to", "as well as", "such that". */
const LEANING = new Set(
  `a an the my your our is are was be been not want wants need needs like going have has had able used up next due
  according even only just right as of than`.split(/\s+/),
);

const VALUE_PARTS =
  /\d|^(?:[ap]\.?m|o'clock|noon|midnight|today|tomorrow|half|quarter|minutes|dollars?|euros?|pounds?)$/;

function plain(word: string): string {
  return word
    .slice(0, 40)
    .toLowerCase()
    .replace(/^\W+|\W+$/g, "");
}

function isPartOfValue(word: string): boolean {
  const lower = plain(word);
  return (
    VALUE_PARTS.test(lower) || lower.split("-").some(isNumberWord) || MONTH_FORMS.has(lower) || WEEKDAY_FORMS.has(lower)
  );
}

/** Whether a speaker could draw breath between two words that have no punctuation between them. */
export function isPhraseBoundary(word: string, next: string): boolean {
  if (!PHRASE_OPENERS.has(next) || word.endsWith(".")) return false;
  const insideName = next === "and" && /^\p{Lu}/u.test(word);
  return !insideName && !isPartOfValue(word) && !PHRASE_OPENERS.has(word) && !LEANING.has(word);
}

/** Two pieces of speech can be joined unnoticed before a stop or a hiss, where the voice is silent or only noise. */
const UNVOICED_START = /^(?!kn|gn|ps)[bcdfgkpst][a-z]*[aeiouy][a-z']*$/;

/** Whether a phrase can be spoken in two parts, given a syllable or more of the `next` word, which shapes the last vowel. */
export function isSeam(word: string, next: string): boolean {
  return UNVOICED_START.test(next) && /^\p{L}[\p{Ll}'’]*$/u.test(word) && !isPartOfValue(word);
}

/** Whether a clause ends with this word. Undefined when only the next word, not yet given, can tell. */
export function endsClause(word: string, next: string | undefined): boolean | undefined {
  if (/[:;—]["”)]?$/.test(word)) return true;
  // A dash may join the two ends of a range, and a comma the parts of a date or a number.
  if (/^(?:--?|–)$/.test(word)) return next === undefined ? undefined : !isPartOfValue(next);
  if (!/,["”)]?$/.test(word)) return false;
  const afterWeekday = WEEKDAY_FORMS.has(plain(word));
  if (!afterWeekday && !/\d(?:st|nd|rd|th)?,$/.test(word) && !isNumberWord(plain(word))) return true;
  return next === undefined ? undefined : !(isPartOfValue(next) || (afterWeekday && next === "the"));
}
