import type { ReactNode } from "react";
import type { AgentView } from "#runtime";
import { hrefOf, type Query, useAddress, withQuery } from "./address.ts";
import { useApi } from "./api.ts";
import { inWords } from "./format.ts";
import { Loaded } from "./layout.tsx";

const PAGE_SIZE = 50;
const REFRESH_MS = 3000;

interface FilterProps {
  /** Its name in the page's address. */
  name: string;
  /** What the absence of a choice is called. */
  any: string;
  options: readonly string[];
  label?(option: string): string;
}

export function Filter({ name, any, options, label = String }: FilterProps) {
  const { query, setQuery } = useAddress();
  return (
    <select
      aria-label={inWords(name)}
      value={query[name] ?? ""}
      onChange={({ target }) => setQuery({ [name]: target.value, after: undefined })}
    >
      <option value="">{any}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {label(option)}
        </option>
      ))}
    </select>
  );
}

export function AgentFilter() {
  const { data: agents = [] } = useApi<AgentView[]>("/agents");
  return agents.length > 1 && <Filter name="agent" any="All agents" options={agents.map(({ name }) => name)} />;
}

interface PagedProps<Row> {
  path: string;
  filters?: Query;
  empty: ReactNode;
  children(rows: Row[]): ReactNode;
}

/** One page of a list that has the latest first. It keeps itself up to date, unless it is a search. */
export function Paged<Row extends { id: string }>({ path, filters = {}, empty, children }: PagedProps<Row>) {
  const { path: here, query } = useAddress();
  const { after } = query;
  const list = useApi<Row[]>(withQuery(path, { ...filters, after, limit: PAGE_SIZE + 1 }), {
    everyMs: filters.q ? 0 : REFRESH_MS,
  });
  const link = (name: string, id?: string) => (
    <a
      className="button"
      href={hrefOf(here, { ...query, after: id })}
      onClick={() => document.querySelector("main")?.scrollTo(0, 0)}
    >
      {name}
    </a>
  );
  return (
    <Loaded from={list}>
      {(rows) => (
        <div className="stack" aria-busy={list.isLoading}>
          {rows.length > 0 ? children(rows.slice(0, PAGE_SIZE)) : empty}
          <div className="row">
            {after && link("Latest")}
            {rows.length > PAGE_SIZE && link("Older", rows[PAGE_SIZE - 1]?.id)}
          </div>
        </div>
      )}
    </Loaded>
  );
}
