export { type Answer, answerFrom } from "./answer.ts";
export { encodingOf, queryOf } from "./encoding.ts";
export { EncodingCache } from "./encoding-cache.ts";
export { grepPassages } from "./grep.ts";
export { loadEmbedder } from "./minilm.ts";
export { type MiniLm, openMiniLm } from "./minilm-model.ts";
export { type Found, findPassages, inContext, type Passage, PassageIndex, WEIGHTS } from "./passages.ts";
export { type Ranker, rankerOf } from "./ranker.ts";
export { type ToolFinder, type ToolGroup, toolFinderOf } from "./tool-finder.ts";
