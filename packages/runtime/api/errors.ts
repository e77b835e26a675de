import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { DeskError, ListError } from "#dialer";
import { CardError } from "#learning";

export const badRowView = z.object({ line: z.int(), problem: z.string() });

export const errorView = z
  .object({ error: z.string(), bad: z.array(badRowView).optional() })
  .describe("What is wrong, in a sentence. Nothing has changed.");

export class ApiError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    readonly bad?: z.infer<typeof badRowView>[],
  ) {
    super(message);
  }
}

const DESK_STATUSES = { invalid: 400, not_found: 404, conflict: 409 };

function statusOf(error: FastifyError): number {
  if (error instanceof DeskError || error instanceof CardError) return DESK_STATUSES[error.kind];
  return error instanceof ListError ? 400 : (error.statusCode ?? 500);
}

export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const status = statusOf(error);
  const advice: Record<number, string> = {
    413: `The body is larger than the limit of ${request.routeOptions.bodyLimit / 1e6} MB.`,
    415: 'Send JSON, with "Content-Type: application/json".',
    500: "The server failed. Its log has the cause.",
  };
  if (status === 500) request.log.error({ err: error }, "An API request failed");
  if (status === 401) reply.header("www-authenticate", "Bearer");
  const bad = error instanceof ApiError ? error.bad : undefined;
  return reply.code(status).send({ error: advice[status] ?? error.message, bad });
}
