import type { FastifyPluginCallbackZod } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Agent } from "#agent";
import type { Embedder } from "#core";
import type { Desk } from "#dialer";
import type { Store } from "#store";
import type { Learning } from "../learning/learning.ts";
import type { Eraser } from "../records/eraser.ts";
import type { Service } from "../serve.ts";
import { errorView } from "./errors.ts";

export interface ApiParts {
  agents: readonly Agent[];
  desk: Desk;
  store: Store;
  eraser: Eraser;
  /** Takes a call that came by no carrier. */
  answer: Service["answer"];
  metrics: Service["metrics"];
  learning: Learning;
  /** Why this server places no calls, if it does not. */
  cannotDial?: string;
  embedder(): Promise<Embedder>;
}

/** The routes of one kind of thing. */
export type Routes = FastifyPluginCallbackZod<ApiParts>;

export const byId = z.object({ id: z.string() });

export const flag = z.stringbool();

export const moment = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: "Write a time in ISO 8601, as in 2027-03-01 or 2027-03-01T09:00:00Z.",
  })
  .transform((written) => new Date(written));

export const page = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  after: z.string().optional().describe("The id of the last item of the page before."),
});

export const once = z.object({
  "idempotency-key": z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe("A repeat with the same key returns what the first request made. Another body with it is a conflict."),
});

export const agentName = z.string().optional().describe("The agent's name. A server with one agent needs none.");

export function responses<const Good extends object>(good: Good) {
  return { ...good, "4xx": errorView, "5xx": errorView };
}
