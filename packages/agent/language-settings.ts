import { z } from "zod";
import { DEFAULT_PHRASES } from "#core";

/** The keys of agent.md that say which language the agent hears and speaks. */
export const languageSettings = {
  phrases: z
    .strictObject({})
    .default({})
    .transform((given) => ({ ...DEFAULT_PHRASES, ...given })),
};
