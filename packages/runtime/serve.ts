import { type Agent, allFiles } from "#agent";
import { type Carrier, type Clock, causeOf, type Embedder, realClock, VirtualClock } from "#core";
import { type Desk, Dialer, type Sender } from "#dialer";
import type { Store } from "#store";
import { type TwilioSettings, twilioCarrier } from "#telephony";
import { openDesk } from "./desk.ts";
import { carrierSettingsOf, type Environment, modelsDirOf, retentionOf, serverSettingsOf } from "./environment.ts";
import { estimateFor, Headroom, measureLoad } from "./headroom.ts";
import { Host } from "./host.ts";
import type { Learning } from "./learning/learning.ts";
import { remembering } from "./learning/remembering.ts";
import { loadAgent } from "./load-agent.ts";
import type { Eraser } from "./records/eraser.ts";
import { keepPruned } from "./records/upkeep.ts";
import { Server, type ServerParts } from "./server.ts";
import { EmbeddedSpeech, type SpeechOptions } from "./speech.ts";

export interface ServeOptions
  extends Pick<ServerParts, "logger" | "onEvent" | "clock">,
    Pick<SpeechOptions, "onProgress"> {
  /** Agents' folders, or agents that are loaded already. */
  agents: readonly (string | Agent)[];
  port?: number;
  host?: string;
  dataDir?: string;
  env?: Environment;
  /** Delivers results. Without it they stay in the outbox. */
  send?: Sender;
  /** For one job: it takes no callers, and dials only what `dial` names. */
  temporary?: boolean;
  /** Where cards are written instead of the agents' own folders. */
  learnedDir?: string;
  /** Models that the caller has loaded, and will close. */
  speech?: EmbeddedSpeech;
}

export interface Service {
  url: string;
  agents: Agent[];
  desk: Desk;
  store: Store;
  eraser: Eraser;
  /** Takes a call that came by no carrier, for the agent of that name. */
  answer: Server["answer"];
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
  learning: Learning;
  /** Why it places no calls, if it does not. */
  cannotDial?: string;
  embedder(): Promise<Embedder>;
  /** Has a temporary service work on this task or campaign. */
  dial(id: string): void;
  /** Live calls get `drainMs` to finish, and then go to their fallback. */
  close(drainMs?: number): Promise<void>;
}

function carrierOf(settings: TwilioSettings, clock: Clock): { carrier?: Carrier; cannotDial?: string } {
  try {
    return { carrier: twilioCarrier(settings, clock) };
  } catch (error) {
    return { cannotDial: causeOf(error) };
  }
}

/** Answers and places calls until it is closed. It resolves once the models are warm. */
export async function serve(options: ServeOptions): Promise<Service> {
  const { port = 8080, host = "0.0.0.0", dataDir = ".sealine", env = process.env, clock = realClock() } = options;
  const { logger, onProgress, send, temporary } = options;
  const settings = carrierSettingsOf(env);
  const { serverUrl, maxCalls, callsPerSecond } = serverSettingsOf(env);
  const retention = retentionOf(env);
  const { carrier, cannotDial } = carrierOf(settings.twilio, clock);
  const agents = await allFiles(
    options.agents.map(async (agent) => (typeof agent === "string" ? loadAgent(agent) : agent)),
  );
  const onProblem = (message: string, about = {}) => logger?.warn(about, message);
  const onRestart = (worker: string, cause: string) => logger?.warn({ worker }, `Replaced a model worker: ${cause}`);
  const speech =
    options.speech ??
    new EmbeddedSpeech({ modelsDir: modelsDirOf(env), onProgress, onRestart, onKnowledgeProblem: onProblem });
  const opened = await openDesk({ agents, dataDir, env, clock, learnedDir: options.learnedDir, speech, onProblem });
  const { desk, store, ledger, eraser, learning } = opened;
  const headroom = new Headroom(estimateFor(agents));
  const limits = { callsPerSecond, maxCalls: () => maxCalls ?? headroom.limit };
  const dialer = new Dialer({ ...limits, ledger, carrier, send, isTemporary: temporary, onProblem });

  const { startTelemetry } = await import("./telemetry/telemetry.ts");
  const telemetry = await startTelemetry({
    agents,
    inference: speech.inference,
    callLimit: limits.maxCalls,
    onProblem,
  });
  const onEvent: ServerParts["onEvent"] = (event, callId) => {
    telemetry.observe(event, callId);
    options.onEvent?.(event, callId);
  };
  const release = async () => {
    await Promise.all([opened.close(), telemetry.close()]);
    if (!options.speech) await speech.close();
  };
  const onVoiceFallback = (cause: string) => logger?.warn(`The embedded voice took over: ${cause}`);
  const onRecognizerFallback = (cause: string) => logger?.warn(`The embedded recogniser took over: ${cause}`);
  const hostOf: ServerParts["hostOf"] = (agent) => {
    const wrapTools = remembering(agent, store.db, clock, onProblem);
    return Host.prepare(agent, { speech, clock, env, onVoiceFallback, onRecognizerFallback, wrapTools });
  };
  try {
    const address = { host, port, serverUrl };
    const server = await Server.start({
      ...{ ...settings, ...address, agents, hostOf, store, dialer, clock, logger, onEvent },
      answers: !temporary,
    });
    const stopPruning = keepPruned(eraser, temporary ? {} : retention, logger);
    // On a virtual clock, calls use all that there is.
    const stopMeasuring =
      clock instanceof VirtualClock ? undefined : measureLoad(headroom, speech, () => server.liveCalls);
    learning.start();
    return {
      url: server.url,
      agents,
      desk,
      store,
      eraser,
      answer: server.answer,
      metrics: telemetry.metrics,
      learning,
      cannotDial,
      embedder: () => speech.embedder(clock),
      dial: (id) => dialer.dial(id),
      async close(drainMs) {
        stopMeasuring?.();
        await Promise.all([server.close(drainMs), stopPruning()]);
        await release();
      },
    };
  } catch (error) {
    await release();
    throw error;
  }
}
