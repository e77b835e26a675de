import { type ReactNode, useSyncExternalStore } from "react";

export interface Page {
  /** The first part of its address. */
  path: string;
  title: string;
  /** Its place in the navigation. */
  rank: number;
  /** Stands beside its title on every page, for what cannot wait. */
  Alert?(): ReactNode;
  /** `path` is the rest of the address. */
  View(props: { path: string[] }): ReactNode;
}

export type Query = Record<string, string | number | boolean | undefined>;

/** Values that are absent or empty are left out. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value = ""]) => (value === "" ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A link to a page of the console. */
export function hrefOf(path: readonly string[], query: Query = {}): string {
  return withQuery(`#/${path.map(encodeURIComponent).join("/")}`, query);
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export function useAddress() {
  const [place = "", search] = useSyncExternalStore(subscribe, () => location.hash).split("?");
  // Unlike decodeURIComponent, this takes a stray "%" as it is.
  const decoded = (part: string) => new URLSearchParams(`p=${part}`).get("p") ?? "";
  const path = place.split("/").slice(1).filter(Boolean).map(decoded);
  const query: Partial<Record<string, string>> = Object.fromEntries(new URLSearchParams(search));
  /** Keeps a page's filters in its address, without adding to the history. */
  const setQuery = (change: Query) => {
    history.replaceState(null, "", hrefOf(path, { ...query, ...change }));
    dispatchEvent(new Event("hashchange"));
  };
  return { path, query, setQuery };
}
