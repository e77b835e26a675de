import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { type CallEvent, sleep, VirtualClock } from "#core";
import { type EmbeddedSpeech, type Service, serve } from "#runtime";
import { FRAME_MS, FRAME_SAMPLES, framesOf, SimulatedCarrier } from "#simulator";
import { MediaStream } from "../../../packages/simulator/carrier/stream.ts";
import { startChatStandIn } from "../../chat-stand-in.ts";
import { ANSWER, spoken, writeAgent } from "../faults/agents.ts";
import { usageOf } from "../load/usage.ts";

/** Each step of the virtual clock costs a round trip on every socket, so frames go out a few at a time. */
const FRAMES_A_STEP = 5;
const SILENCE = new Float32Array(FRAME_SAMPLES);
const QUESTIONS = ["What time do you open?", "Are you open on Sunday?", "I have a question about my order."];
const TURN_MS = 9000;
const AT_ONCE = 10;
/** How long short calls last. They end before the greeting, in it, in the caller's turn, and in the reply. */
const SHORT_MS = [100, 600, 1200, 2600, 4400];
const FIRST_WORD_MS = 2000;

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
const megabytes = (bytes: number) => Number((bytes / 2 ** 20).toFixed(1));

/** A real server with its models, sockets and store, on the virtual clock. Its callers keep nothing, so what grows is the server's. */
export class Soak {
  readonly seen = { replies: 0, ended: 0, faults: 0 };
  readonly #clock = new VirtualClock();
  /** A call's log holds its first event for as long as anything holds the call. */
  #starts: WeakRef<object>[] = [];
  #parts!: {
    service: Service;
    carrier: SimulatedCarrier;
    endpoint: Awaited<ReturnType<typeof startChatStandIn>>;
    questions: Float32Array[][];
  };
  #calls = 0;
  #last = { cpuS: 0, replies: 0 };

  private constructor(private readonly speech: EmbeddedSpeech) {}

  static async start(folder: string, speech: EmbeddedSpeech): Promise<Soak> {
    const soak = new Soak(speech);
    const questions = await Promise.all(QUESTIONS.map(async (text) => framesOf(await spoken(speech, text))));
    const endpoint = await startChatStandIn(() => {
      endpoint.requests.length = 0;
      return { deltas: [ANSWER] };
    });
    const carrier = await SimulatedCarrier.start(soak.#clock);
    const { authToken, apiUrl, publicUrl } = carrier.settings;
    const service = await serve({
      agents: [await writeAgent(folder, "Soak", "limits: { callMs: 14400000 }")],
      ...{ host: "127.0.0.1", port: 0, dataDir: join(folder, "data"), speech, clock: soak.#clock },
      env: {
        ...{ OPENAI_BASE_URL: endpoint.url, SEALINE_MODEL: "stand-in", SEALINE_MAX_CALLS: "1000" },
        ...{ TWILIO_AUTH_TOKEN: authToken, TWILIO_API_URL: apiUrl, SEALINE_PUBLIC_URL: publicUrl },
      },
      onEvent: (event) => soak.#note(event),
    });
    soak.#parts = { service, carrier, endpoint, questions };
    return soak;
  }

  /** One call with a turn every few seconds. `between` runs after each part of it. */
  async longCall(parts: number, partMs: number, between: (doneMs: number) => Promise<void>): Promise<void> {
    const stream = await this.#dial();
    await this.#clock.run(this.#talk(stream, FIRST_WORD_MS));
    for (let part = 1, turn = 0; part <= parts; part++) {
      for (; turn * TURN_MS < part * partMs; turn++) await this.#clock.run(this.#talk(stream, TURN_MS, turn));
      await between(turn * TURN_MS);
    }
    await stream.stop();
    await this.#untilStored();
  }

  /** Half of them hang up, and half lose their connection. */
  async shortCalls(count: number): Promise<void> {
    const call = async (index: number) => {
      const lengthMs = SHORT_MS[index % SHORT_MS.length] ?? 0;
      const stream = await this.#clock.job(this.#dial());
      await this.#talk(stream, Math.min(lengthMs, FIRST_WORD_MS));
      await this.#talk(stream, lengthMs - FIRST_WORD_MS, index);
      if (index % 2 === 0) stream.drop();
      else await stream.stop();
    };
    let next = 0;
    const line = async () => {
      while (next < count) await call(next++);
    };
    await this.#clock.run(Promise.all(Array.from({ length: AT_ONCE }, line)));
    await this.#untilStored();
  }

  /** What is held after a full collection. Processor time is the main process's, callers included, since the last look. */
  async look() {
    for (let pass = 0; pass < 2; pass++) await new Promise(setImmediate).then(() => collect());
    this.#starts = this.#starts.filter((start) => start.deref());
    const { heapUsed, external, rss } = process.memoryUsage();
    const now = { cpuS: usageOf(process.pid).mainCpuS, replies: this.seen.replies };
    const last = this.#last;
    this.#last = now;
    return {
      replies: now.replies - last.replies,
      cpuS: Number((now.cpuS - last.cpuS).toFixed(1)),
      heapMb: megabytes(heapUsed),
      buffersMb: megabytes(external),
      residentMb: Math.round(megabytes(rss)),
      workersMb: Math.round(this.speech.inference.workerPids().reduce((sum, pid) => sum + usageOf(pid).residentMb, 0)),
      handles: readdirSync("/proc/self/fd").length,
      timers: this.#clock.pendingTimers,
      realTimers: process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length,
      callsHeld: this.#starts.length,
    };
  }

  async close(): Promise<void> {
    const { service, carrier, endpoint } = this.#parts;
    await service.close();
    await carrier.close();
    endpoint.close();
  }

  #note(event: CallEvent): void {
    if (event.type === "call_start") this.#starts.push(new WeakRef(event));
    if (event.type === "call_end") this.seen.ended++;
    if (event.type === "utterance_end" && event.heard.includes("open")) this.seen.replies++;
    if (event.type === "fault" || (event.type === "round_end" && event.error)) this.seen.faults++;
  }

  /** The carrier would keep a record of each call that it made itself. */
  async #dial(): Promise<MediaStream> {
    const { service, carrier } = this.#parts;
    const { accountSid, publicUrl } = carrier.settings;
    const callSid = `CA${String(++this.#calls).padStart(32, "0")}`;
    const form = { AccountSid: accountSid, CallSid: callSid, From: "+14155550123", To: "+14155550100" };
    const headers = carrier.sign(`${publicUrl}/twilio/voice`, form);
    const body = new URLSearchParams(form);
    const twiml = await (await fetch(`${service.url}/twilio/voice`, { method: "POST", headers, body })).text();
    const [, streamUrl] = /<Stream url="([^"]+)"/.exec(twiml) ?? [];
    if (!streamUrl) throw new Error(`The server did not take a call: ${twiml}`);
    const ids = { accountSid, callSid, streamSid: callSid.replace("CA", "MZ") };
    const onViolation = () => void this.seen.faults++;
    const socket = await carrier.openStream(service.url, streamUrl);
    return new MediaStream(socket, { ...ids, clock: this.#clock, latencyMs: 0, onViolation });
  }

  /** Says one of the questions, if any, and is then silent. */
  async #talk(stream: MediaStream, durationMs: number, question?: number): Promise<void> {
    const frames = question === undefined ? [] : this.#parts.questions[question % QUESTIONS.length];
    for (let sent = 0; sent * FRAME_MS < durationMs; ) {
      stream.exchange(frames?.[sent] ?? SILENCE);
      if (++sent % FRAMES_A_STEP === 0) await sleep(this.#clock, FRAMES_A_STEP * FRAME_MS);
    }
  }

  async #untilStored(): Promise<void> {
    const { store } = this.#parts.service;
    while (this.seen.ended < this.#calls || (await store.calls(1, { live: true })).length > 0)
      await this.#clock.advance(1000);
    // A call whose stream is lost waits a little for another.
    await this.#clock.advance(60_000);
  }
}
