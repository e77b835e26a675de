import "./layout.css";
import type { ReactNode } from "react";
import type { Stage } from "#core";
import type { Resource } from "./api.ts";

export type Tone = "plain" | "good" | "warn" | "bad" | "caller" | "agent" | "thought" | "tool" | "sound" | Stage;

interface Titled {
  title: string;
  children?: ReactNode;
}

/** The top of a page. Its children are the page's actions. */
export function Heading({ title, about, children }: Titled & { about?: ReactNode }) {
  return (
    <header className="heading">
      <title>{`${title} · sealine`}</title>
      <div>
        <h1>{title}</h1>
        {about && <div className="muted row">{about}</div>}
      </div>
      <div className="row">{children}</div>
    </header>
  );
}

export function Card({ title, aside, children }: Partial<Titled> & { aside?: ReactNode }) {
  return (
    <section className="card stack">
      {title && (
        <header>
          <h2>{title}</h2>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

/** A row of headline figures, by their names. */
export function Stats({ figures }: { figures: Record<string, ReactNode> }) {
  return (
    <dl className="stats">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name} className="card">
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Says that there is nothing, and in its children how there could be something. */
export function Empty({ title, children }: Titled) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}

export function Problem({ error, retry }: { error: unknown; retry?: () => void }) {
  if (!error) return null;
  return (
    <div className="problem" role="alert" data-tone="bad">
      {error instanceof Error ? error.message : String(error)}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Shows a resource once it has come, and says so if it cannot. */
export function Loaded<Data>({ from, children }: { from: Partial<Resource<Data>>; children(data: Data): ReactNode }) {
  return (
    <>
      <Problem error={from.error} retry={from.reload} />
      {from.data !== undefined && children(from.data)}
      {from.data === undefined && !from.error && (
        <p className="loading" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export interface Column<Row> {
  name: string;
  cell(row: Row): ReactNode;
  /** `number` aligns right, `text` takes the spare width and is cut to one line, and `when` is a date. */
  kind?: "number" | "text" | "when";
  /** Left out on a narrow screen. */
  isMinor?: boolean;
}

interface TableProps<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  keyOf(row: Row): string;
  /** Makes each whole row a link. */
  linkOf?(row: Row): string;
}

export function Table<Row>({ rows, columns, keyOf, linkOf }: TableProps<Row>) {
  const classOf = ({ kind, isMinor }: Column<Row>) => `${kind ?? ""} ${isMinor ? "minor" : ""}`;
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} className={classOf(column)}>
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column, index) => (
                <td key={column.name} className={classOf(column)} data-name={column.name}>
                  {linkOf && index === 0 ? (
                    <a className="whole-row" href={linkOf(row)}>
                      {column.cell(row)}
                    </a>
                  ) : (
                    column.cell(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
