import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { LineCounter } from "yaml";
import { causeOf } from "#core";
import { FileError } from "./file-error.ts";

const MAX_TEXT_BYTES = 1_000_000;

/** A file or a pipe, of at most `maxBytes`. */
export async function readBytes(file: string, maxBytes: number): Promise<Buffer> {
  try {
    const bytes = Buffer.concat(await createReadStream(file, { end: maxBytes }).toArray());
    if (bytes.length > maxBytes) throw new Error(`the file is larger than the limit of ${maxBytes / 1e6} MB.`);
    return bytes;
  } catch (error) {
    const advice: Record<string, string> = { ENOENT: "no such file.", EISDIR: "this is a folder, not a file." };
    throw new FileError([`${file}: ${advice[(error as NodeJS.ErrnoException).code ?? ""] ?? causeOf(error)}`]);
  }
}

/** A file's text, with Unix line ends. */
export async function readText(file: string, maxBytes = MAX_TEXT_BYTES): Promise<string> {
  const bytes = await readBytes(file, maxBytes);
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252").replace(/\r\n?/g, "\n");
}

/** Gives the `file:line` of an offset in the file's text. */
export function locator(file: string, text: string): (offset: number) => string {
  const lines = new LineCounter();
  for (const { index } of text.matchAll(/(?<=^|\n)/g)) lines.addNewLine(index);
  return (offset) => `${file}:${lines.linePos(offset).line}`;
}
