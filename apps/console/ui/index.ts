export { hrefOf, type Page, useAddress, withQuery } from "./address.ts";
export { api, type Resource, request, urlWithPass, useApi } from "./api.ts";
export { Chart, roundStep, Shares } from "./chart.tsx";
export { Action, Dialog, Field, Form, save } from "./controls.tsx";
export * from "./format.ts";
export * from "./layout.tsx";
export { LongText, Value } from "./value.tsx";
export { useWidth } from "./width.ts";
