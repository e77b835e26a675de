import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, type Pair, parseDocument, stringify, type YAMLMap } from "yaml";

/** One key under a section of the front matter. With no value, the key is taken out. */
export interface Change {
  section: "turn" | "model";
  key: string;
  value?: string | number;
}

/** The text of a Markdown file, with its front matter parsed where it stands. */
class Source {
  readonly document: Document;
  /** Where the closing "---" begins. */
  readonly end: number;
  readonly newline: string;
  /** The text with plain spaces and line ends, and all at the same offsets. */
  readonly #plain: string;

  constructor(readonly text: string) {
    this.#plain = text.replace(/\r(?!\n)/g, "\n").replace(/[\u00a0\ufeff]/g, " ");
    const [, opening = "", yaml = ""] = /^(\s*---[^\S\n]*\n)(.*?)^---[^\S\n]*$/ms.exec(this.#plain) ?? [];
    this.document = parseDocument(opening.replace(/[^\n]/g, " ") + yaml);
    this.end = opening.length + yaml.length;
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  }

  lineStart(offset: number): number {
    return this.#plain.lastIndexOf("\n", offset - 1) + 1;
  }

  /** The start of the line after the one that holds the character before `offset`. */
  nextLine(offset: number): number {
    return this.#plain.indexOf("\n", offset - 1) + 1;
  }

  indentOf({ items }: YAMLMap): string {
    const start = rangeOf(items[0]?.key)[0];
    return this.text.slice(this.lineStart(start), start);
  }

  splice(from: number, to: number, insert: string): string {
    return this.text.slice(0, from) + insert + this.text.slice(to);
  }
}

function rangeOf(node: unknown): [number, number] {
  return isNode(node) && node.range ? [node.range[0], node.range[1]] : [0, 0];
}

const endOf = ({ key, value }: Pair) => Math.max(rangeOf(key)[1], rangeOf(value)[1]);
const isBlank = (node: unknown) => isScalar(node) && node.source === "" && node.type === "PLAIN";
const pairIn = (map: YAMLMap, name: string) => map.items.find(({ key }) => isScalar(key) && key.value === name);

/** All in ASCII, so that it suits any encoding, and quoted unless it is safe inside braces too. */
function written(value: string | number): string {
  const isPlain = /^\w[\w./:-]*$/.test(`${value}`) && stringify(value) === `${value}\n`;
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return isPlain ? `${value}` : JSON.stringify(value).replace(/[^ -~]/g, escaped);
}

function withValue(source: Source, pair: Pair, value: string): string {
  if (!isBlank(pair.value)) return source.splice(...rangeOf(pair.value), value);
  const colon = source.text.indexOf(":", rangeOf(pair.key)[1]) + 1;
  return source.splice(colon, colon, ` ${value}`);
}

function withEntry(source: Source, map: YAMLMap, entry: string): string {
  const last = map.items.at(-1);
  const end = last ? endOf(last) : rangeOf(map)[0] + 1;
  if (map.flow) return source.splice(end, end, last ? `, ${entry}` : ` ${entry} `);
  const at = source.nextLine(end);
  return source.splice(at, at, `${source.indentOf(map)}${entry}${source.newline}`);
}

/** What is taken out stays as a comment at the end of the front matter. */
function without(source: Source, map: YAMLMap, pair: Pair, section: string): string {
  const { text, end, newline } = source;
  const [start] = rangeOf(pair.key);
  const comma = /^\s*,[^\S\r\n]*/.exec(text.slice(endOf(pair)))?.[0].length ?? 0;
  const [from, to] = map.flow ? [start, endOf(pair) + comma] : [source.lineStart(start), source.nextLine(endOf(pair))];
  const lines = [`Was under "${section}":`, ...text.slice(from, to).split(/[\r\n]+/)].filter(Boolean);
  const comment = lines.map((line) => `# ${line.trimEnd()}${newline}`).join("");
  return text.slice(0, from) + text.slice(to, end) + comment + text.slice(end);
}

function withChange(text: string, { section, key, value }: Change): string {
  const source = new Source(text);
  const root = source.document.contents;
  if (!isMap(root)) return text;
  const owner = pairIn(root, section);
  const map = isMap(owner?.value) ? owner.value : undefined;
  const pair = map && pairIn(map, key);
  if (value === undefined) return map && pair ? without(source, map, pair, section) : text;

  const entry = `${key}: ${written(value)}`;
  if (pair) return withValue(source, pair, written(value));
  if (map) return withEntry(source, map, entry);
  if (owner && (root.flow || !isBlank(owner.value))) return withValue(source, owner, `{ ${entry} }`);
  if (root.flow) return withEntry(source, root, `${section}: { ${entry} }`);
  const line = (content: string) => `${source.indentOf(root)}${content}${source.newline}`;
  const at = owner ? source.nextLine(rangeOf(owner.key)[1]) : source.end;
  return source.splice(at, at, (owner ? "" : line(`${section}:`)) + line(`  ${entry}`));
}

function settingsIn(text: string): Record<string, object | null | false> | undefined {
  const { document } = new Source(text);
  try {
    // Through JSON, so that an alias does not share its anchor's object.
    return document.errors.length > 0 ? undefined : JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    return undefined;
  }
}

/**
 * Edits the text in place, since printing the YAML afresh would lay it out anew. It is undefined if the edit would
 * change anything else, as it can where anchors share a value.
 */
export function withChanges(text: string, changes: readonly Change[]): string | undefined {
  const wanted = settingsIn(text);
  if (!wanted) return undefined;
  for (const { section, key, value } of changes) wanted[section] = { ...wanted[section], [key]: value };
  const edited = changes.reduce(withChange, text);
  return isDeepStrictEqual(settingsIn(edited), JSON.parse(JSON.stringify(wanted))) ? edited : undefined;
}
