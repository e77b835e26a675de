import type { FastifyBaseLogger } from "fastify";
import type { CallEvent } from "#core";
import { TAKE_MESSAGE } from "../built-in-tools.ts";

/** Tells the server's log what an operator should know of a call. It holds nobody's number or words. */
export function logEvent(log: FastifyBaseLogger, event: CallEvent): void {
  if (event.type === "call_start") log.info({ agent: event.agent }, "Call started");
  if (event.type === "stop") log.info("Hanging up, as an operator asked");
  if (event.type === "call_end") log.info({ outcome: event.outcome, durationMs: event.atMs }, "Call ended");
  if (event.type === "fault") log.error(`The ${event.part} failed: ${event.cause}`);
  if (event.type === "restart" && event.cause) log.warn(`The fallback model took over: ${event.cause}`);
  if (event.type === "tool_start" && event.name === TAKE_MESSAGE)
    log.info('Took a message. "sealine messages" shows it');
  if (event.type === "round_end" && event.error) log.error(`A reply failed: ${event.error}`);
}

/** A carrier's code knows a call only by the carrier's id. Its lines get ours too. */
export function withCallIds(log: FastifyBaseLogger, callIdOf: (carrierId: string) => string | undefined) {
  const addId = (fields: { carrierId?: string }) => {
    const callId = fields.carrierId && callIdOf(fields.carrierId);
    return callId ? { callId, ...fields } : fields;
  };
  return log.child({}, { formatters: { log: addId } });
}
