export { type SearchOptions, searchKnowledge } from "./search.ts";
