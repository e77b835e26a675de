export { ClauseSplitter, sentences } from "./clause-splitter.ts";
export { type Cue, mannerAfter, type VoiceManner } from "./control-tags.ts";
export { CONTROL_TAG } from "./markup.ts";
export { DIGIT_RUN } from "./number-words.ts";
export { type Passage, passagesAsWritten, passagesOf } from "./passages.ts";
export { readAloud } from "./read-aloud.ts";
export { respeller } from "./respelling.ts";
export { endsSentence } from "./sentence-end.ts";
