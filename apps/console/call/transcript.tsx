import "./transcript.css";
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { Badge, clockTime, gistOf } from "../ui/index.ts";
import { type Entry, flagsOf, isDropped, nameOf, type Story, toneOf } from "./story.ts";

const ROWS_PER_PAGE = 40;
const ROW_PIXELS = 44;
const MAX_CHARACTERS = 600;

/** Replies that were drafted and dropped, and rounds that asked no model, are left to the timeline. */
export function rowsOf({ entries }: Story): Entry[] {
  return entries.filter((entry) =>
    entry.kind === "round" ? entry.request : !(entry.kind === "unheard" && entry.isSuperseded),
  );
}

function textOf(row: Entry): string {
  if (row.kind === "delay") return `${row.text} to the first word`;
  return row.kind === "tool" ? `${row.text}(${gistOf(row.args, 100)})` : row.text;
}

interface PageProps {
  rows: readonly Entry[];
  farName: string;
  /** Given only to the page that holds that row. */
  currentId?: number;
  onPick?(row: Entry): void;
}

/** Rows are made only once they come near the screen. */
const Page = memo(({ rows, farName, currentId, onPick }: PageProps) => {
  const list = useRef<HTMLOListElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const root = list.current?.parentElement;
    const watcher = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setNear(true), {
      root,
      rootMargin: "400px",
    });
    if (list.current) watcher.observe(list.current);
    return () => watcher.disconnect();
  }, []);
  if (!isNear && currentId === undefined) return <ol ref={list} style={{ height: rows.length * ROW_PIXELS }} />;

  const Row = onPick ? "button" : "div";
  return (
    <ol ref={list}>
      {rows.map((row) => {
        const text = textOf(row);
        return (
          <li key={row.id} data-tone={toneOf(row)} aria-current={row.id === currentId}>
            <Row
              data-yields-space
              className={`said ${row.kind} ${isDropped(row) ? "dropped" : ""}`}
              onClick={() => onPick?.(row)}
            >
              <time>{clockTime(row.fromMs)}</time>
              <b>{nameOf(row, { farName })}</b>
              <span>
                <span className="text" dir="auto">
                  {text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text}
                </span>
                {flagsOf(row).map((flag) => (
                  <Badge key={flag} tone={flag === "cut" ? "bad" : toneOf(row)}>
                    {flag}
                  </Badge>
                ))}
              </span>
            </Row>
          </li>
        );
      })}
    </ol>
  );
});

interface TranscriptProps extends PageProps {
  /** What stands in place of no rows. */
  children: ReactNode;
}

/** It keeps the current row in view. */
export function Transcript({ rows, currentId, children, ...rest }: TranscriptProps) {
  const box = useRef<HTMLDivElement>(null);
  const pages = useMemo(
    () =>
      Array.from({ length: Math.ceil(rows.length / ROWS_PER_PAGE) }, (_, page) =>
        rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE),
      ),
    [rows],
  );
  const current = rows.find(({ id }) => id === currentId);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a live row grows with its words
  useEffect(() => {
    const row = box.current?.querySelector<HTMLElement>('[aria-current="true"]');
    if (!box.current || !row) return;
    // Not scrollIntoView, which would move the page too.
    const { scrollTop, clientHeight } = box.current;
    if (row.offsetTop < scrollTop || row.offsetTop + row.offsetHeight > scrollTop + clientHeight)
      box.current.scrollTop = row.offsetTop - clientHeight / 3;
    if (box.current.querySelector(":focus-visible")) row.querySelector("button")?.focus({ preventScroll: true });
  }, [currentId, current?.text]);

  return (
    <div ref={box} className="rows">
      {pages.map((page) => (
        <Page
          key={page[0]?.id}
          rows={page}
          currentId={current && page.includes(current) ? currentId : undefined}
          {...rest}
        />
      ))}
      {rows.length === 0 && children}
    </div>
  );
}

/** Whether a row has each of the words, in any case. */
export function matches(row: Entry, sought: string): boolean {
  const text = textOf(row).toLowerCase();
  return sought
    .toLowerCase()
    .split(/[\s"]+/)
    .every((word) => text.includes(word));
}
