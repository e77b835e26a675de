export * from "./cards/index.ts";
export * from "./review/index.ts";
export * from "./routes/index.ts";
