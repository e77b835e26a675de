import type { Page } from "../ui/index.ts";

/** Each folder with a page.tsx is a page. */
export const PAGES = Object.values(import.meta.glob<Page>("../*/page.tsx", { eager: true, import: "page" })).sort(
  (a, b) => a.rank - b.rank,
);
