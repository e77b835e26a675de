import { z } from "zod";
import { DEFAULT_PHRASES, field, type Phrases } from "#core";
import { ENGLISH_REPLIES, languageName, repliesOf } from "#language";
import { serviceAddress } from "./voice-settings.ts";

const language = field.text.transform((given, context) => {
  try {
    const tag = new Intl.Locale(given.replaceAll("_", "-")).baseName;
    if (languageName(tag)) return tag;
  } catch {
    // It is reported below, like a well-formed tag that names no language.
  }
  context.addIssue({ code: "custom", message: `unknown language "${given}". Use a BCP 47 tag, such as es or pt-BR.` });
  return given;
});

const recognizer = z.strictObject({
  provider: z.enum(["deepgram", "openai"]),
  model: field.text,
  language: field.text.optional(),
  ...serviceAddress,
  stallMs: field.durationMs.min(1).default(1500),
});

const sentences = field.list(field.text).refine((list) => list.length > 0, "this list must not be empty.");

const phrases = z.strictObject(
  Object.fromEntries(
    Object.entries(DEFAULT_PHRASES).map(([key, phrase]) => [
      key,
      (typeof phrase === "string" ? field.text : sentences).optional(),
    ]),
  ),
);

const replies = z.strictObject({
  yes: sentences,
  acknowledgements: field.list(field.text).default([]),
  farewells: field.list(field.text).default([]),
});

/** The keys of agent.md that say which language the agent hears and speaks. */
export const languageSettings = {
  language: language.default("en"),
  recognizer: recognizer.optional(),
  phrases: phrases.default({}).transform((given): Phrases => ({ ...DEFAULT_PHRASES, ...given })),
  replies: replies.optional().transform((given) => (given ? repliesOf(given) : ENGLISH_REPLIES)),
};
