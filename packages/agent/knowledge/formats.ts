import { extname } from "node:path";
import { causeOf } from "#core";
import { FileError } from "../file-error.ts";
import { readBytes, readText } from "../text-file.ts";

const MAX_BYTES = { text: 5_000_000, binary: 50_000_000 };

/** YAML between two rules. A document may also open with a rule, and then no key follows it. */
const FRONT_MATTER = /^\s*---[^\S\n]*\n(?=(?:#.*\n|\s*\n)*[\w"'-]+:)[\s\S]*?\n---[^\S\n]*(?:\n|$)/;
/** A line this long may have been wrapped to fit a page; a shorter one was ended on purpose. */
const WRAPPED_LINE_CHARACTERS = 50;

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

async function textOf(file: string): Promise<string> {
  const text = await readText(file, MAX_BYTES.text);
  if (text.includes("\0")) throw new Error("it is not text. Save it as UTF-8");
  return text;
}

async function markdown(file: string): Promise<string> {
  const { default: markdownIt } = await import("markdown-it");
  return markdownIt({ html: true }).render((await textOf(file)).replace(FRONT_MATTER, ""));
}

/** Text with no markup. A short line that opens a paragraph, has no figure and ends in no full stop is its heading. */
function plain(text: string): string {
  const blocks = text.split(/\n\s*\n/).map((paragraph) => {
    const lines = escaped(paragraph.trim()).split("\n");
    const [first = ""] = lines;
    const isHeading =
      first.length < WRAPPED_LINE_CHARACTERS && !/\d|[.!,;]\s*$/.test(first) && !/^\s*\p{Ll}/u.test(lines[1] ?? "");
    const body = lines.slice(isHeading ? 1 : 0).map((line, index, all) => {
      const goesOn = line.length >= WRAPPED_LINE_CHARACTERS || /^\s*\p{Ll}/u.test(all[index + 1] ?? "");
      return line + (goesOn ? " " : "<br>");
    });
    return `${isHeading ? `<h2>${first}</h2>` : ""}<p>${body.join("")}</p>`;
  });
  return blocks.join("");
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
  return `<table>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${escaped(cell)}</td>`).join("")}</tr>`).join("")}</table>`;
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
    // A PDF marks no paragraphs, so one is taken to end with a sentence at the end of a line.
    return plain(text.replace(/(?<=[.!])\n/g, "\n\n"));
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
