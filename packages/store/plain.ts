/** Text from outside, fit for a column or a query. PostgreSQL takes no NUL in text. */
export function plain(text: string): string {
  return text.replaceAll("\0", " ");
}
