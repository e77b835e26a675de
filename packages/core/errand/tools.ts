import { z } from "zod";
import { valueAt } from "#language";
import { causeOf } from "../cause.ts";
import type { Errand } from "../errand.ts";
import type { Json } from "../events.ts";

export const ERRAND_TOOL = { note: "take_note", acceptOffer: "accept_offer", askOwner: "ask_owner" } as const;
export const TODO_TOOL = "todo";
/** The name under which an errand's owner can be rung. */
export const OWNER = "owner";

export type ErrandTools = Map<string, { description: string; schema: z.ZodType }>;

/** A result is noted bit by bit, so no field is required. */
function fieldsSchemaOf(resultSchema: Json): z.ZodType {
  const properties = valueAt(resultSchema, "properties");
  if (typeof properties !== "object" || !properties) throw new Error('it needs "properties", with one for each field');
  return z.fromJSONSchema({ ...(resultSchema as object), type: "object", required: [], additionalProperties: false });
}

/** The JSON Schema of a task's result, checked before anything is dialled. */
export const resultSchemaInput = z.record(z.string(), z.json()).superRefine((schema, context) => {
  try {
    z.toJSONSchema(fieldsSchemaOf(schema));
  } catch (error) {
    const cause = error instanceof TypeError ? "a part of it is not JSON Schema" : causeOf(error);
    context.addIssue({ code: "custom", message: `"resultSchema" cannot be used: ${cause}.` });
  }
});

const made = new WeakMap<Errand, ErrandTools>();

/** The tools of an outbound call. The log is the record of a note and of an acceptance, so those have nothing to run. */
export function errandTools(errand: Errand): ErrandTools {
  const known = made.get(errand);
  if (known) return known;
  const term = z.union([z.number(), z.boolean(), z.string()]);
  const fields = errand.resultSchema ? fieldsSchemaOf(errand.resultSchema) : z.record(z.string(), z.json());
  const tools: ErrandTools = new Map();
  tools.set(ERRAND_TOOL.note, {
    description: "Note reference numbers, by what they are for, and fields of the result, as soon as you hear them.",
    schema: z.strictObject({ references: z.record(z.string(), z.string()).optional(), fields: fields.optional() }),
  });
  tools.set(ERRAND_TOOL.acceptOffer, {
    description:
      "The only way to accept an offer. Give its terms as they were stated. The phone system checks them, and says the acceptance itself.",
    schema: z
      .object(Object.fromEntries(Object.keys(errand.limits).map((name) => [name, term.optional()])))
      .catchall(term),
  });
  tools.set(ERRAND_TOOL.askOwner, {
    description:
      "Ask your client for a fact that you were asked for and do not have. Tell the other side that you are checking.",
    schema: z.strictObject({
      fact: z.string().min(1).max(100).describe("Its name, such as: date of birth"),
      asked: z.string().max(500).describe("The question, as it was put to you"),
    }),
  });
  made.set(errand, tools);
  return tools;
}
