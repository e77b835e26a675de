export { Music } from "./background.ts";
export { Episodes } from "./episodes.ts";
export { LineSounds } from "./line.ts";
export { Ration } from "./ration.ts";
export { Texture } from "./texture.ts";
export { Tones } from "./tones.ts";
export { emotionOf, isWordless, type VocalHeads, verdictOf } from "./verdicts.ts";
export type { Summarise } from "./voice.ts";
