import { extname } from "node:path";
import { causeOf } from "#core";
import { FileError } from "../file-error.ts";
import { readBytes, readText } from "../text-file.ts";

const MAX_BYTES = { text: 5_000_000, binary: 50_000_000 };

/** YAML between two rules. A document may also open with a rule, and then no key follows it. */
const FRONT_MATTER = /^\s*---[^\S\n]*\n(?=(?:#.*\n|[^\S\n]*\n)*[\w"'-]+:)[\s\S]*?\n---[^\S\n]*(?:\n|$)/;
/** A line this long may have been wrapped to fit a page; a shorter one was ended on purpose. */
const WRAPPED_LINE_CHARACTERS = 50;

const MAX_FILLED_CELLS = 20;

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

async function textOf(file: string): Promise<string> {
  const text = await readText(file, MAX_BYTES.text);
  if (text.includes("\0")) throw new Error("it is not text. Save it as UTF-8");
  return text.replaceAll("\u00a0", " ");
}

async function markdown(file: string): Promise<string> {
  const { default: markdownIt } = await import("markdown-it");
  return markdownIt({ html: true }).render((await textOf(file)).replace(FRONT_MATTER, ""));
}

function plain(text: string): string {
  const lines = escaped(text)
    .split("\n")
    .map((line) => line.trim());
  const goesOn = (line: string, next = "") =>
    line !== "" && (/^\p{Ll}/u.test(next) || (line.length >= WRAPPED_LINE_CHARACTERS && !/[.!?:]$/.test(line)));
  return lines.map((line, index) => line + (goesOn(line, lines[index + 1]) ? " " : "<br>")).join("");
}

async function table(file: string): Promise<string> {
  const { parse } = await import("csv-parse/sync");
  const text = await textOf(file);
  // Excel may name its separator on the first line. Otherwise it is the commonest outside quotes.
  const [named = "", given] = /^sep=(.)\n/.exec(text) ?? [];
  const opening = text.slice(0, 2000).replace(/"[^"]*"/g, "");
  const [commonest] = ["\t", ";", "|", ","].sort((a, b) => opening.split(b).length - opening.split(a).length);
  const options = { delimiter: given ?? commonest, relax_column_count: true, relax_quotes: true, ltrim: true };
  const rows: string[][] = parse(text.slice(named.length), options);
  // A short row is filled up, since one of another length is not matched to the header.
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const cellsOf = (row: string[]) =>
    Array.from(
      { length: Math.min(width, row.length + MAX_FILLED_CELLS) },
      (_, column) => `<td>${escaped(row[column] ?? "")}`,
    );
  return `<table>${rows.map((row) => `<tr>${cellsOf(row).join("")}`).join("")}</table>`;
}

async function word(file: string): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  const options = {
    styleMap: "p[style-name='Title'] => h1:fresh",
    convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
  };
  return (await mammoth.convertToHtml({ buffer: await readBytes(file, MAX_BYTES.binary) }, options)).value;
}

async function pdf(file: string): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const document = await getDocumentProxy(new Uint8Array(await readBytes(file, MAX_BYTES.binary)), { verbosity: 0 });
  try {
    const text = (await extractText(document)).text.join("\n\n");
    if (!text.trim()) throw new Error("it holds only pictures. Run it through text recognition first");
    return plain(text);
  } finally {
    await document.loadingTask.destroy();
  }
}

const READERS = new Map(
  Object.entries({
    ".md": markdown,
    ".markdown": markdown,
    ".txt": async (file: string) => plain(await textOf(file)),
    ".html": textOf,
    ".htm": textOf,
    ".csv": table,
    ".tsv": table,
    ".docx": word,
    ".pdf": pdf,
  }),
);

/** Every kind of document is read as HTML, so that one piece of code finds headings, lists and tables. */
export async function htmlOf(file: string): Promise<string> {
  const read = READERS.get(extname(file).toLowerCase());
  if (!read) {
    const kinds = [...READERS.keys()].join(", ");
    throw new FileError([
      `${file}: this kind of file cannot be searched. Save it as one of ${kinds}, or start its name with "_" to leave it out.`,
    ]);
  }
  try {
    return await read(file);
  } catch (error) {
    if (error instanceof FileError) throw error;
    throw new FileError([`${file}: it cannot be read: ${causeOf(error).replace(/\.$/, "")}.`]);
  }
}
