export { likenessOf } from "./errand/meaning.ts";
export { errandThinker } from "./errand/thinker.ts";
export { TOOL } from "./model/built-in-tools.ts";
export { type ModelDeadlines, withDeadlines } from "./model/deadlines.ts";
export { Pace } from "./model/pace.ts";
export { type Endpoint, type ModelBrief, modelThinker } from "./model/thinker.ts";
export { procedureThinker } from "./procedures/thinker.ts";
