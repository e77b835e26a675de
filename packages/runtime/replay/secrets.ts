/** Drafts of a secret take numbers too, so its placeholder's number can differ from one run to the next. */
export function withoutSecretNumbers(text: string): string {
  return text.replace(/\bSECRET\d+\b/g, "SECRET");
}
