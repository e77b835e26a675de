import type { ModelFiles } from "#inference";
import { openMiniLm } from "./minilm-model.ts";
import { directionOf } from "./vectors.ts";

/** Leaves most of the tokens to the text. */
const MAX_CONTEXT_CHARACTERS = 60;

export async function load(files: ModelFiles<"all-minilm-l6-v2">) {
  const model = await openMiniLm(files);
  return {
    async embed({ text, context }: { text: string; context?: string }): Promise<Float32Array> {
      const lead = context ? `${context.slice(0, MAX_CONTEXT_CHARACTERS)}: ` : "";
      const tokens = await model.read(lead + text);
      // The text's tokens have attended to the context. Its own tokens stay out of the sum, or they would swamp a short text.
      return directionOf(tokens.slice(lead ? model.countTokens(lead) - 1 : 0).map(({ state }) => state));
    },
  };
}
