import type { Perception } from "#core";

export const withoutEcho = (perception: Perception): Perception => perception;
