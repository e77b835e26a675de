import { stringify } from "csv-stringify/sync";
import type { Json } from "#core";

/** What a spreadsheet would run as a formula, or turn into a number with fewer digits. */
const AT_RISK = /^\s*[=+\-@＝＋－＠]|^[\t\r]|^0\d+$|^\d{12,}$/;

const asText = (text: string) => (AT_RISK.test(text) ? `'${text}` : text);

/** Lines of CSV that are safe to open in a spreadsheet. */
export function spreadsheetRows(rows: Json[][]): string {
  return stringify(rows, {
    record_delimiter: "windows",
    // A spreadsheet that splits on semicolons or tabs must not find a new cell inside one of ours.
    quoted_match: /[;\t\r\n]/,
    cast: { string: asText, boolean: String },
  });
}
