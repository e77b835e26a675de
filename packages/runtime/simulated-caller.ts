import { type Call, VirtualClock } from "#core";
import { type DialOptions, type FarEnd, SimulatedCarrier } from "#simulator";
import { callerPartOf } from "./caller-part.ts";
import { Server } from "./server.ts";
import type { Performance, Stage } from "./stage.ts";

/** The side that takes a call. */
export type Answerer = Pick<Stage, "host" | "clock" | "store" | "onEvent"> & Partial<Pick<Stage, "others">>;

export type Connect = (
  answerer: Answerer,
  options: DialOptions,
) => Promise<{ call: Call; farEnd: FarEnd; close(): Promise<void> }>;

/** A real server takes a call from the simulated carrier, over a socket. Closing it closes the host too. */
export const connectByCarrier: Connect = async ({ host, clock, others = "failed", store, onEvent }, options) => {
  const { agent } = host;
  let onAnswer: (call: Call) => void = () => {};
  const answered = new Promise<Call>((resolveCall) => {
    onAnswer = resolveCall;
  });
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: () => others });
  const parts = { agents: [agent], hostOf: async () => host, store, twilio: carrier.settings, clock, onEvent };
  const server = await Server.start({ ...parts, host: "127.0.0.1", port: 0, simulated: true, onCall: onAnswer });
  const close = () => carrier.close().finally(() => server.close());
  try {
    const farEnd = await carrier.dial(server.url, { to: agent.numbers[0], ...options });
    return { call: await answered, farEnd, close };
  } catch (error) {
    await close();
    throw error;
  }
};

/** Plays a scenario's caller. */
export async function takeCall(stage: Stage): Promise<Performance> {
  const { scenario, clock } = stage;
  const { from, vars, latencyMs } = scenario.value;
  const play = await callerPartOf(stage);
  const { call, farEnd, close } = await connectByCarrier(stage, { from, vars, latencyMs });
  try {
    const finished = Promise.all([play(call, farEnd), call.ended]);
    const [part] = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    return { ...part, call, farEnd };
  } finally {
    await close();
  }
}
