import { z } from "zod";

/** Each recognition goes through all of them. */
const MAX_TERMS = 2000;

const basic = {
  /** A bare 42 or true is text where text is wanted. */
  text: z.preprocess(
    (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
    z.string().trim().min(1),
  ),
  flag: z.preprocess((value) => z.stringbool().safeParse(value).data ?? value, z.boolean()),
  url: z.url({ protocol: /^https?$/, error: '"url" must be a web address that starts with http:// or https://.' }),
  keyEnv: z.string().regex(/^[A-Za-z_]\w*$/, '"keyEnv" takes the name of an environment variable, not the key itself.'),
  durationMs: z.coerce
    .number()
    .min(0)
    .max(4 * 3_600_000),
  /** One item need not be written as a list. */
  list: <Item extends z.ZodType>(item: Item) =>
    z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(item)),
};

/** Schemas for values as people type them in YAML, shared by the files of an agent's folder. */
export const field = {
  ...basic,
  vocabulary: basic
    .list(basic.text)
    .refine((terms) => terms.length <= MAX_TERMS, `"vocabulary" can have at most ${MAX_TERMS} terms.`),
};
