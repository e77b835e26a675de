import WebSocket from "ws";
import { ZodError } from "zod";
import { concat } from "#audio";
import { type Cancel, type Clock, type Context, causeOf, SAMPLES_PER_MS } from "#core";
import type { RecognitionService, RecognizerEndpoint, Session, Words } from "./service.ts";

/** Deepgram closes a connection after ten quiet seconds, and routers drop one without telling either end. */
const KEEP_ALIVE_MS = 4000;
/** More than the replay of the longest turn. */
const MAX_UNSENT_BYTES = 8_000_000;
/** A message costs the same whatever its length, and Deepgram asks for 20 to 100 ms of audio in each. */
const MESSAGE_SAMPLES = 96 * SAMPLES_PER_MS;

export interface ConnectionOptions extends RecognizerEndpoint {
  /** How long the service may take to connect, or stay silent while it owes words. */
  stallMs: number;
  clock: Clock;
}

/** One session on its socket, with a deadline on all that the service owes. After a failure it does nothing more. */
export class Connection {
  readonly #session: Session;
  readonly #socket: WebSocket;
  readonly #unsent: (string | Uint8Array)[] = [];
  #gathered: Float32Array[] = [];
  #gatheredSamples = 0;
  #isOpen = false;
  #isOver = false;
  #owedPhrases = 0;
  #stopWaiting: Cancel = () => {};
  #stopKeepingAlive: Cancel = () => {};

  constructor(
    service: RecognitionService,
    private readonly options: ConnectionOptions,
    context: Context,
    private readonly events: { words(words: Words): void; fail(cause: string): void },
  ) {
    this.#session = service.start(options, context, {
      send: (message) => this.#send(message),
      words: (words) => {
        if (words.isFinal) this.#owedPhrases--;
        this.#watch();
        if (!this.#isOver) events.words(words);
      },
    });
    const { url, scheme } = this.#session;
    const socket = new WebSocket(url, { headers: options.key ? { Authorization: `${scheme} ${options.key}` } : {} });
    this.#socket = socket;
    socket.on("open", () => {
      this.#isOpen = true;
      for (const data of this.#unsent.splice(0)) socket.send(data);
      this.#keepAlive();
      this.#watch();
    });
    socket.on("message", (data) => {
      try {
        if (!this.#isOver) this.#session.receive(JSON.parse(String(data)));
      } catch (error) {
        const isGarbled = error instanceof ZodError || error instanceof SyntaxError;
        this.#fail(isGarbled ? "it sent a message that is not in its protocol" : causeOf(error));
      }
    });
    socket.on("unexpected-response", (_, { statusCode, statusMessage, headers }) =>
      this.#fail(`it refused the connection (${statusCode} ${headers["dg-error"] ?? statusMessage})`),
    );
    socket.on("error", (error) => this.#fail(causeOf(error)));
    socket.on("close", (code, reason) => this.#fail(`it closed the connection (${`${code} ${reason}`.trim()})`));
    this.#watch();
  }

  audio(samples: Float32Array): void {
    this.#gathered.push(samples);
    this.#gatheredSamples += samples.length;
    if (this.#gatheredSamples >= MESSAGE_SAMPLES) this.#sendGathered();
  }

  flush(): void {
    this.#sendGathered();
    if (++this.#owedPhrases === 1 && this.#isOpen) this.#watch();
    this.#session.flush();
  }

  steer(context: Context): void {
    this.#session.steer(context);
  }

  close(): void {
    this.#isOver = true;
    this.#stopWaiting();
    this.#stopKeepingAlive();
    this.#socket.terminate();
  }

  #sendGathered(): void {
    if (this.#gatheredSamples > 0) this.#session.audio(concat(this.#gathered));
    this.#gathered = [];
    this.#gatheredSamples = 0;
  }

  #send(message: object | Uint8Array): void {
    if (this.#isOver) return;
    const data = message instanceof Uint8Array ? message : JSON.stringify(message);
    if (!this.#isOpen) this.#unsent.push(data);
    else if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) this.#fail("it stopped taking audio");
    else this.#socket.send(data);
  }

  #keepAlive(): void {
    this.#stopKeepingAlive = this.options.clock.after(KEEP_ALIVE_MS, () => {
      this.#keepAlive();
      if (this.#session.keepAlive) this.#send(this.#session.keepAlive);
      else this.#socket.ping();
    });
  }

  /** Starts the wait afresh. It is a job, so a virtual clock stands still for as long as a real one would wait. */
  #watch(): void {
    this.#stopWaiting();
    if (this.#isOver || (this.#isOpen && this.#owedPhrases === 0)) return;
    const { clock, stallMs } = this.options;
    const what = this.#isOpen ? "it sent no words" : "it did not connect";
    const cancel = clock.after(stallMs, () => this.#fail(`${what} within ${stallMs} ms`));
    const wait = new Promise<void>((resolve) => {
      this.#stopWaiting = () => {
        cancel();
        resolve();
      };
    });
    void clock.job(wait, stallMs);
  }

  #fail(cause: string): void {
    if (this.#isOver) return;
    this.close();
    this.events.fail(cause);
  }
}
