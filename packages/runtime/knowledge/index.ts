export type { IndexingProgress } from "./library.ts";
export { type SearchOptions, searchKnowledge } from "./search.ts";
