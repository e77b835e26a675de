import { digitRuns, replaceRuns } from "#language";

const LABEL = "[a-z\\d][a-z\\d-]{0,62}";
const ENDING = "com|org|net|gov|edu|info|io|co|uk|us|ca|au";
/** As written, with any ending, or as spoken. */
const LINK = new RegExp(
  `(?:https?://)?\\b(?:[\\w.-]{1,64}@)?${LABEL}(?:(?:\\.${LABEL}){0,5}\\.[a-z]{2,12}\\b(?<![ap]\\.m)|(?:(?:\\.| dot )${LABEL}){0,5}(?:\\. ?| dot )(?:${ENDING})(?<!\\. us)\\b)(?:(?:/|,? (?:forward )?slash )[\\w?=&%-]+(?:\\.\\w+)?)*`,
  "gi",
);
const MIN_PHONE_DIGITS = 7;

/** The web and mail addresses in some words, as they would be typed. */
export function linksIn(text: string): string[] {
  return (text.match(LINK) ?? []).map((link) =>
    link
      .toLowerCase()
      .replace(/ dot |\. /g, ".")
      .replace(/,? (?:forward )?slash /g, "/"),
  );
}

const phoneRunsIn = (text: string) => digitRuns(text).filter(({ digits }) => digits.length >= MIN_PHONE_DIGITS);

export function numbersIn(text: string): string[] {
  return phoneRunsIn(text).map(({ digits }) => digits);
}

/** A link or a number reaches a card only as a line of its own, which the owner has approved. */
export function withoutContacts(text: string): string {
  const rest = text.replace(LINK, "[link]");
  return replaceRuns(rest, phoneRunsIn(rest), () => "[number]");
}
