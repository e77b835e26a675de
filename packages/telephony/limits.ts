import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { type Clock, SAMPLES_PER_MS } from "#core";
import type { Frame } from "./stream.ts";

export const MAX_FRAME_BYTES = 256 * 1024;
/** Over two minutes of speech, beyond what the kernel holds. */
const MAX_UNREAD_BYTES = 2_000_000;

/** Fastify's options. Anyone can reach this port, and a body is parsed before its signature can be checked. */
export const PUBLIC_PORT_LIMITS = {
  bodyLimit: 32_000,
  requestTimeout: 10_000,
  http: { headersTimeout: 10_000, connectionsCheckingInterval: 1000 },
};

interface Rate {
  perSecond: number;
  burst: number;
  of: string;
}

/** A carrier sends 50 messages and 20 kB a second. Each burst has room for what a stall of 30 s holds up. */
const RATES = {
  messages: { perSecond: 500, burst: 5000, of: "messages" },
  kilobytes: { perSecond: 100, burst: 1500, of: "kB" },
  audio: { perSecond: 2, burst: 30, of: "seconds of audio" },
  keys: { perSecond: 20, burst: 200, of: "keys" },
} satisfies Record<string, Rate>;

/** A token bucket. It gives the limit in words once more has been spent than that allows. */
function allowance({ perSecond, burst, of }: Rate, clock: Clock): (spent: number) => string | undefined {
  let left = burst;
  let lastMs = clock.nowMs();
  return (spent) => {
    const nowMs = clock.nowMs();
    left = Math.min(burst, left + ((nowMs - lastMs) * perSecond) / 1000) - spent;
    lastMs = nowMs;
    return left < 0 ? `the limit of ${perSecond} ${of} a second` : undefined;
  };
}

/** Throws for the frame with which a stream has given its call too much to do. */
export function frameMeter(clock: Clock): (frame: Frame) => void {
  const [audio, keys] = [allowance(RATES.audio, clock), allowance(RATES.keys, clock)];
  return (frame) => {
    const limit =
      frame.type === "audio" ? audio(frame.samples.length / SAMPLES_PER_MS / 1000) : frame.type === "key" && keys(1);
    if (limit) throw new Error(`it is over ${limit}`);
  };
}

/** Says why a socket has to go, if it does. A peer that sends nothing is ended by its call's limit on silence. */
function trafficMeter(clock: Clock): (bytes: number, unreadBytes: number) => string | undefined {
  const [messages, kilobytes] = [allowance(RATES.messages, clock), allowance(RATES.kilobytes, clock)];
  return (bytes, unreadBytes) => {
    if (unreadBytes > MAX_UNREAD_BYTES) return `The stream has left ${MAX_UNREAD_BYTES / 1e6} MB of our audio unread.`;
    const limit = messages(1) ?? kilobytes(bytes / 1000);
    return limit && `The stream is over ${limit}.`;
  };
}

/** Cuts off a peer that floods or does not read. It gets no closing handshake, during which it could go on. */
export function limitWebSocket(socket: WebSocket, clock: Clock, end: (fault: string) => void): void {
  const meter = trafficMeter(clock);
  const count = (data: Buffer) => {
    const fault = meter(data.length, socket.bufferedAmount);
    if (!fault) return;
    socket.off("message", count).off("pong", count);
    end(fault);
    socket.terminate();
  };
  // ws itself cuts off a flood of pings.
  socket.on("message", count).on("pong", count);
}

/** The same for plain TCP, where a message is whatever one read returns. */
export function limitSocket(socket: Socket, clock: Clock, end: (fault: string) => void): void {
  const meter = trafficMeter(clock);
  socket.on("data", (data) => {
    const fault = meter(data.length, socket.writableLength);
    if (!fault) return;
    end(fault);
    socket.destroy();
  });
}
