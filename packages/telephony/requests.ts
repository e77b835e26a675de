import type { FastifyReply, FastifyRequest } from "fastify";

export function refuse(reply: FastifyReply, status: number, reason: string): FastifyReply {
  reply.log.warn({ route: reply.request.routeOptions.url }, `Refused a request. ${reason}`);
  return reply.code(status).type("text/plain").send(reason);
}

/** The address that the carrier reaches us at. */
export function baseOf(request: FastifyRequest, publicUrl: string | undefined): string {
  return publicUrl ?? `${request.protocol}://${request.host}`;
}

export function asSocketUrl(url: string): string {
  return url.replace(/^http/, "ws");
}

/** A webhook's query string gives the call its variables. */
export function varsOf({ query }: FastifyRequest): Record<string, string> {
  return Object.fromEntries(Object.entries(query as object).map(([name, value]) => [name, String(value)]));
}
