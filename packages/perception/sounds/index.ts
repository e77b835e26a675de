export { Music } from "./background.ts";
export { Episodes } from "./episodes.ts";
export { Texture } from "./texture.ts";
export { Tones } from "./tones.ts";
export { emotionOf, isWordless, verdictOf } from "./verdicts.ts";
