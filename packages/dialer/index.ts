export * from "./inputs.ts";
export { type BadRow, type List, readList } from "./lists/list.ts";
export { spreadsheet } from "./lists/spreadsheet.ts";
export { ListError, MAX_LIST_BYTES } from "./lists/table.ts";
export * from "./ports.ts";
export { nextCallTime } from "./rules/hours.ts";
export * from "./views.ts";
