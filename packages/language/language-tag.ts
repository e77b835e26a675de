/** Whether a BCP 47 tag, such as en-GB, names English, which is the language of this package's rules. */
export function isEnglish(tag: string): boolean {
  return /^en\b/.test(tag);
}

/** The English name of a language, if the tag names one. It throws for a malformed tag. */
export function languageName(tag: string): string | undefined {
  return new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(tag);
}
