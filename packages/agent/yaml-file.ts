import { type Document, isMap, isNode, isPair, isScalar, isSeq, parseDocument, visit, type YAMLError } from "yaml";
import type { z } from "zod";
import { causeOf } from "#core";
import { FileError, MAX_PROBLEMS } from "./file-error.ts";
import { check, isTooDeep, type Problem, TOO_DEEP } from "./schema-problems.ts";
import { locator, readText } from "./text-file.ts";

export interface Located<Value> {
  value: Value;
  /** The `file:line` of a key. */
  locate(path: readonly PropertyKey[]): string;
}

export function problemLines({ locate }: Pick<Located<unknown>, "locate">, problems: readonly Problem[]): string[] {
  return problems.slice(0, MAX_PROBLEMS + 1).map(({ path, message }) => `${locate(path)}: ${message}`);
}

const QUOTE_IT = "Put the text in double quotes.";

function syntaxAdvice({ code, message }: YAMLError): string {
  if (code === "TAB_AS_INDENT") return "indent with spaces, not tabs.";
  if (code === "RESOURCE_EXHAUSTION") return `this ${TOO_DEEP}. ${QUOTE_IT}`;
  if (code === "BLOCK_AS_IMPLICIT_KEY")
    return `a colon in text starts a new key, or the indentation is off. ${QUOTE_IT}`;
  return code === "UNEXPECTED_TOKEN" ? `${message}. If the line holds text: ${QUOTE_IT}` : `${message}.`;
}

function documentOf(file: string, source: string): Document {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const spaced = source.replaceAll("\u00a0", " ");
  try {
    // The parser's own search for a repeated key takes quadratic time.
    return parseDocument(spaced, { prettyErrors: false, logLevel: "error", uniqueKeys: false });
  } catch (error) {
    throw error instanceof RangeError ? new FileError([`${file}: its data ${TOO_DEEP}.`]) : error;
  }
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const anchor = pair?.key ?? node;
    offset = (isNode(anchor) ? anchor.range?.[0] : undefined) ?? offset;
  }
  return offset;
}

interface YamlOptions {
  /** Whether all under a top-level key is text, to be kept as it was typed: 79.90, 1e5, or 20 digits. */
  isText?(key: string): boolean;
  /** Makes a key with nothing after it null. Otherwise it counts as left out. */
  keepsEmpty?: boolean;
}

function parseYaml<Value>(
  file: string,
  source: string,
  schema: z.ZodType<Value>,
  { isText, keepsEmpty }: YamlOptions = {},
): Located<Value> {
  const at = locator(file, source);
  const document = documentOf(file, source);
  const [error] = document.errors;
  if (error) throw new FileError([`${at(error.pos[0])}: ${syntaxAdvice(error)}`]);

  visit(document, {
    // YAML would read +14155550100 and 00417 as numbers, and lose the plus and the zeros.
    Scalar(_, node, [, , top]) {
      if (isPair(top) && isText?.(String(top.key)) && node.value !== null) node.value = node.source;
      if (typeof node.value === "number" && /^[+0]\d+$/.test(node.source ?? "")) node.value = node.source;
      // A comment has a space after its #. "Suite #4" is text that would be lost without a word.
      const isCut =
        node.type === "PLAIN" && node.range && /^[^\S\n]*#[^\s#]/.test(source.slice(node.range[1], node.range[2]));
      if (isCut)
        throw new FileError([
          `${at(node.range?.[0] ?? 0)}: YAML drops all from the # on. ${QUOTE_IT} For a comment, put a space after the #.`,
        ]);
    },
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(key.value))
          throw new FileError([`${at(key.range?.[0] ?? 0)}: this key is given twice. Keep one.`]);
        seen.add(key.value);
      }
    },
    Pair(_, pair) {
      if (isMap(pair.key))
        throw new FileError([`${at(pair.key.range?.[0] ?? 0)}: text that starts with {{ needs quotes. ${QUOTE_IT}`]);
      const isEmpty = isScalar(pair.value) && pair.value.source === "" && pair.value.value === null;
      return isEmpty && !keepsEmpty ? visit.REMOVE : undefined;
    },
  });

  const locate = (path: readonly PropertyKey[]) => at(offsetOf(document, path));
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (aliasError) {
    throw new FileError([`${file}: ${causeOf(aliasError)}. If it is text that starts with *: ${QUOTE_IT}`]);
  }
  if (isTooDeep(data)) throw new FileError([`${file}: its data holds itself, or ${TOO_DEEP}.`]);
  const result = check(schema, data);
  if ("problems" in result) throw new FileError(problemLines({ locate }, result.problems));
  return { value: result.value, locate };
}

export async function readYaml<Value>(
  file: string,
  schema: z.ZodType<Value>,
  options?: YamlOptions,
): Promise<Located<Value>> {
  return parseYaml(file, await readText(file), schema, options);
}

export interface Markdown<Value> extends Located<Value> {
  body: string;
  /** The `file:line` of an offset in the body. */
  locateInBody(offset: number): string;
}

/** A Markdown file with YAML front matter. */
export async function readMarkdown<Value>(file: string, schema: z.ZodType<Value>): Promise<Markdown<Value>> {
  const source = await readText(file);
  const opening = /^\s*---[^\S\n]*\n/.exec(source)?.[0];
  if (!opening)
    throw new FileError([`${file}:1: the file must start with a line of "---", then "name: ...", then "---".`]);
  const closing = /^---[^\S\n]*$/m.exec(source.slice(opening.length));
  if (!closing)
    throw new FileError([`${file}:1: the front matter never ends. Add a line of "---" after the last key.`]);

  const at = locator(file, source);
  const yamlEnd = opening.length + closing.index;
  // Blank lines stand in for the opening, so that line numbers are those of the file.
  const yaml = opening.replace(/[^\n]/g, "") + source.slice(opening.length, yamlEnd);
  const rest = source.slice(yamlEnd + closing[0].length).trimStart();
  return {
    ...parseYaml(file, yaml, schema),
    body: rest.trimEnd(),
    locateInBody: (offset) => at(source.length - rest.length + offset),
  };
}
