export { type Waterfall, waterfallOf } from "#core";
export { applyChanges } from "./apply.ts";
export type { OtherModel } from "./endpoints.ts";
export { tuneReportHtml } from "./page/page.ts";
export type { TunePlan } from "./plan.ts";
export { tunePlanText, tuneReportText } from "./text.ts";
export { prepareTuning, type TuneOptions, type TuneReport } from "./tune.ts";
