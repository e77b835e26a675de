import Fastify from "fastify";
import { expect, onTestFinished } from "vitest";
import { concat, levelDb } from "#audio";
import { realClock, VirtualClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { carriers, PUBLIC_PORT_LIMITS, twilioCarrier } from "#telephony";
import { FarEnd } from "../../packages/simulator/far-end.ts";

export const OURS = "+14155550100";
export const THEIRS = "+14155550123";
export const FALLBACK = "+14155550199";

export const tone = (ms, hz = 440) =>
  Float32Array.from({ length: ms * 8 }, (_, index) => 0.3 * Math.sin((2 * Math.PI * hz * index) / 8000));

/** How much of the audio is not silence, to the nearest 10 ms. */
export function soundMs(parts) {
  const samples = concat(parts);
  let ms = 0;
  for (let at = 0; at < samples.length; at += 80) if (levelDb(samples.subarray(at, at + 80)) > -40) ms += 10;
  return ms;
}

/** A server with the carriers' real routes, and in the agent's place a record of what each line reports. */
export async function desk(options) {
  const [asked, sessions, reports, logged] = [[], [], [], []];
  const connect = (line) => {
    const session = { line, audio: [], keys: [], marks: [], closes: [] };
    sessions.push(session);
    return {
      audio: (samples) => session.audio.push(samples),
      key: (key) => session.keys.push(key),
      marked: (name) => session.marks.push(name),
      closed: (fault) => session.closes.push(fault),
    };
  };
  const { answer = (_call, connect) => ({ fallback: FALLBACK, connect }), ...settings } = options;
  const stream = { write: (line) => logged.push(JSON.parse(line).msg) };
  const app = Fastify({
    ...PUBLIC_PORT_LIMITS,
    trustProxy: true,
    forceCloseConnections: true,
    logger: { level: "warn", stream },
  });
  onTestFinished(() => app.close());
  await app.register(carriers, {
    twilio: {},
    switchboard: async (call) => {
      asked.push(call);
      return answer(call, connect);
    },
    onReport: async (attemptId, call) => void reports.push({ attemptId, ...call }),
    ...settings,
  });
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  return { app, url, asked, sessions, reports, logged };
}

/** A desk and the simulated Twilio, on a virtual clock. `people` says who is at each number. */
export async function twilioDesk({ people = {}, carrier: carrierOptions = {}, via, ...options } = {}) {
  const clock = new VirtualClock();
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: (to) => people[to] ?? "failed", ...carrierOptions });
  onTestFinished(() => carrier.close());
  const server = await desk({
    twilio: { ...carrier.settings, ...(await via?.(carrier.settings.apiUrl)) },
    clock,
    ...options,
  });
  carrier.servers = [server.url];
  const twilio = twilioCarrier(carrier.settings, clock);
  const place = (more = {}) =>
    twilio.place({ attemptId: "a 1&2", from: OURS, to: THEIRS, ringMs: 30_000, limitMs: 600_000, ...more });
  async function call() {
    const farEnd = await carrier.dial(server.url);
    await clock.advance(0);
    return { farEnd, session: server.sessions.at(-1), line: server.sessions.at(-1).line };
  }
  return { ...server, clock, carrier, twilio, place, call };
}

/** Someone who picks up after a second. */
export function person(onAnswer = (_farEnd) => {}) {
  const callee = {
    afterMs: 1000,
    farEnd: undefined,
    answer(farEnd) {
      callee.farEnd = farEnd;
      return onAnswer(farEnd);
    },
  };
  return callee;
}

export const accepting = (key = "1") => person((farEnd) => void farEnd.on("say", () => farEnd.press(key)));

export async function signedPost({ carrier, url }, path, params, headers = {}) {
  const signature = carrier.sign(carrier.settings.publicUrl + path, params);
  const body = new URLSearchParams(params);
  const response = await fetch(url + path, { method: "POST", headers: { ...signature, ...headers }, body });
  return `${response.status} ${await response.text()}`;
}

/** A caller on the real clock, for a stand-in to link to its stream. */
export function party(onHangUp) {
  let finish;
  const ended = new Promise((resolve) => {
    finish = resolve;
  });
  const farEnd = new FarEnd(realClock(), ended, (ending) => {
    onHangUp();
    finish(ending);
  });
  onTestFinished(() => farEnd.drop());
  return farEnd;
}

/** Polls for as long as a busy machine may need. */
export const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 10 });
