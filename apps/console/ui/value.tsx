import "./value.css";
import { type ReactNode, useState } from "react";
import { count } from "./format.ts";

const FIRST_CHARACTERS = 400;
const FIRST_ITEMS = 8;
const MAX_COLUMNS = 8;
/** What is nested deeper than this, or in a table's cell, opens on request. */
const OPEN_DEPTH = 3;

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isShort = (value: unknown) => (typeof value !== "object" || value === null) && String(value).length <= 24;

/** A value in one short line. */
export function gistOf(value: unknown, length = 36): string {
  const told = (part: unknown) => {
    if (Array.isArray(part)) return part.every(isShort) ? `[${part.slice(0, length).join(", ")}]` : "[…]";
    return isFields(part) ? "{…}" : String(part);
  };
  let line = told(value);
  if (isFields(value))
    line = Object.entries(value)
      .map(([name, part]) => `${name}: ${told(part)}`)
      .join(", ");
  if (Array.isArray(value) && !value.every(isShort)) line = `${count(value.length)} item${value.length > 1 ? "s" : ""}`;
  return line.length > length ? `${line.slice(0, length)}…` : line;
}

/** Shows the start of something long, and ten times as much at each request. */
function useStart(length: number, first: number, unit: string): [number, ReactNode] {
  const [shown, setShown] = useState(first);
  const more = length > shown && (
    <button type="button" className="link" onClick={() => setShown(shown * 10)}>
      Show more of {count(length)} {unit}
    </button>
  );
  return [shown, more];
}

/** Text of any length, with its line breaks. */
export function LongText({ text, first = FIRST_CHARACTERS }: { text: string; first?: number }) {
  const [shown, more] = useStart(text.length, first, "characters");
  return (
    <span className="long-text">
      {more ? `${text.slice(0, shown)}… ` : text}
      {more}
    </span>
  );
}

/** Records that mostly share their fields read best as a table. */
function columnsOf(items: readonly unknown[]): string[] | undefined {
  if (items.length < 2 || !items.every(isFields)) return undefined;
  const names = items.flatMap(Object.keys);
  const columns = [...new Set(names)];
  const isDense = names.length * 2 > columns.length * items.length;
  return isDense && columns.length <= MAX_COLUMNS ? columns : undefined;
}

function Items({ items, depth }: { items: readonly unknown[]; depth: number }) {
  const isInline = items.every(isShort);
  const [shown, more] = useStart(items.length, isInline ? FIRST_ITEMS * 3 : FIRST_ITEMS, "items");
  const columns = columnsOf(items);
  const numbered = [...items.slice(0, shown).entries()];
  return (
    <div className="items">
      {columns ? (
        <table>
          <thead>
            <tr>
              {columns.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {numbered.map(([place, item]) => (
              <tr key={place}>
                {columns.map((name) => (
                  <td key={name}>
                    {isFields(item) && Object.hasOwn(item, name) && <Part value={item[name]} depth={OPEN_DEPTH} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <ol className={isInline ? "inline" : undefined}>
          {numbered.map(([place, item]) => (
            <li key={place}>
              <Part value={item} depth={depth + 1} />
            </li>
          ))}
        </ol>
      )}
      {more}
    </div>
  );
}

function Entries({ entries, depth }: { entries: [string, unknown][]; depth: number }) {
  const [shown, more] = useStart(entries.length, FIRST_ITEMS * 2, "fields");
  return (
    <>
      <dl>
        {entries.slice(0, shown).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Part value={value} depth={depth + 1} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  );
}

/** Many tools, and most MCP servers, return their JSON as text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function Part({ value: given, depth }: { value: unknown; depth: number }) {
  const [isOpened, setOpened] = useState(false);
  const value = parsed(given);
  if (value === "") return <i>empty text</i>;
  if (typeof value === "string") return <LongText text={value} />;
  if (typeof value !== "object" || value === null) return <code>{String(value)}</code>;
  if (Object.keys(value).length === 0) return <i>{Array.isArray(value) ? "empty list" : "no fields"}</i>;
  if (depth >= OPEN_DEPTH && !isOpened) {
    return (
      <button type="button" className="link" aria-expanded={false} onClick={() => setOpened(true)}>
        {gistOf(value)}
      </button>
    );
  }
  const inner = isOpened ? 0 : depth;
  return Array.isArray(value) ? (
    <Items items={value} depth={inner} />
  ) : (
    <Entries entries={Object.entries(value)} depth={inner} />
  );
}

/** Any JSON, laid out for a person. */
export function Value({ of }: { of: unknown }) {
  return (
    <div className="value">
      <Part value={of} depth={0} />
    </div>
  );
}
