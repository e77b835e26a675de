import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse } from "csv-parse";

export const MAX_LIST_BYTES = 50_000_000;
/** A server reads a list between audio frames, so it takes a few milliseconds' worth at a time. */
const CHUNK_BYTES = 8192;

/** A list that cannot be read at all. */
export class ListError extends Error {
  override name = "ListError";
}

export interface TableRow {
  line: number;
  cells: string[];
}

/** The file's text, with Unix line ends. */
export function textOf(bytes: Uint8Array): string {
  if (bytes.length > MAX_LIST_BYTES)
    throw new ListError(`The list is larger than the limit of ${MAX_LIST_BYTES / 1e6} MB. Split it.`);
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
  if (text.includes("\0")) throw new ListError("The list is not a CSV file. In a spreadsheet, save it as CSV.");
  return text.replace(/\r\n?/g, "\n");
}

async function* chunksOf(bytes: Buffer): AsyncIterable<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    await setImmediate();
    yield bytes.subarray(start, start + CHUNK_BYTES);
  }
}

/** The rows that hold anything, each with the line that it starts on. */
export async function* rowsOf(text: string, delimiter: string): AsyncIterable<TableRow> {
  let line = 1;
  let isBroken = false;
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    // A stream that fails drops the rows that it holds, and with them the count of lines.
    skip_records_with_error: true,
    on_skip: () => {
      isBroken = true;
    },
  });
  const records: AsyncIterable<string[]> = Readable.from(chunksOf(Buffer.from(text))).pipe(parser);
  for await (const record of records) {
    // The parser leaves the quotes on a cell that has a space after them.
    const cells = record.map((cell) => cell.replace(/^"([^"]*)"\s+$/, "$1").trim());
    if (cells.some(Boolean)) yield { line, cells };
    line += record.join("").split("\n").length;
  }
  if (isBroken) throw new ListError(`Line ${line} has a quotation mark that is never closed.`);
}
