import Fastify from "fastify";
import {
  type Assignment,
  type Call,
  type Clock,
  DEFAULT_CALL_LIMITS,
  type Line,
  type LogSink,
  VirtualClock,
} from "#core";
import { type Callee, type FarEnd, SimulatedCarrier } from "#simulator";
import { carriers, twilioCarrier } from "#telephony";
import type { Host } from "./host.ts";

const NUMBERS = { from: "+14155550100", to: "+14155550142" };

export interface ErrandSetup {
  host: Host;
  assignment: Assignment;
  clock: Clock;
  /** Who answers the call, and who is rung for a transfer. */
  callee: Callee;
  others: Callee;
  sinkOf?(callId: string): LogSink;
  onCall?(call: Call): void;
}

/** Places one call through the simulated carrier and the real carrier routes, with no task and no dialer. */
export async function placeSimulated(
  setup: ErrandSetup,
): Promise<{ call: Call; farEnd: FarEnd; violations: string[] }> {
  const { host, assignment, clock, callee, others, sinkOf = () => ({ append() {}, async flush() {} }) } = setup;
  let farEnd: FarEnd | undefined;
  let visit: unknown;
  const answering: Callee =
    typeof callee === "string"
      ? callee
      : {
          ...callee,
          async answer(answered) {
            farEnd = answered;
            visit = callee.answer(answered);
            await visit;
          },
        };
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: (to) => (to === NUMBERS.to ? answering : others) });
  const app = Fastify({ forceCloseConnections: true });
  try {
    let onCall: (call: Call) => void = () => {};
    const placed = new Promise<Call>((resolve) => {
      onCall = resolve;
    });
    await app.register(carriers, {
      twilio: carrier.settings,
      clock,
      async switchboard(incoming) {
        const info = await host.admit(incoming, () => {}, assignment);
        const connect = (line: Line) => {
          const call = host.answer(info, line, sinkOf(info.callId), assignment);
          setup.onCall?.(call);
          onCall(call);
          return call;
        };
        return { fallback: undefined, connect };
      },
    });
    carrier.servers = [await app.listen({ host: "127.0.0.1", port: 0 })];
    const { ringMs, callMs } = DEFAULT_CALL_LIMITS;
    await twilioCarrier(carrier.settings, clock).place({
      attemptId: "simulated",
      ...NUMBERS,
      ringMs,
      limitMs: 2 * callMs,
    });
    const finished = placed.then(async (call) => {
      await call.ended;
      farEnd?.hangUp();
      await visit;
      return call;
    });
    const call = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    if (!farEnd) throw new Error("Nobody answered the call.");
    return { call, farEnd, violations: [...carrier.violations] };
  } finally {
    await carrier.close();
    await app.close();
  }
}
