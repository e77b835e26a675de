export * from "./inputs.ts";
export * from "./ports.ts";
export * from "./views.ts";
