import { stringify } from "csv-stringify/sync";
import type { Json } from "#core";

/** What a spreadsheet would run as a formula, or turn into a number with fewer digits. */
const AT_RISK = /^\s*[=+\-@＝＋－＠]|^[\t\r]|^0\d+$|^\d{12,}$/;

const asText = (text: string) => (AT_RISK.test(text) ? `'${text}` : text);

const lineOf = (cells: readonly (Json | undefined)[]) =>
  stringify([cells], {
    record_delimiter: "windows",
    // A spreadsheet that splits on semicolons or tabs must not find a new cell inside one of ours.
    quoted_match: /[;\t\r\n]/,
    cast: { string: asText, boolean: String },
  });

/** CSV that is safe to open in a spreadsheet, a line at a time. Excel needs the byte-order mark to read UTF-8. */
export async function* spreadsheet(
  header: readonly string[],
  rows: AsyncIterable<readonly (Json | undefined)[]>,
): AsyncIterable<string> {
  yield `\ufeff${lineOf(header)}`;
  for await (const row of rows) yield lineOf(row);
}
