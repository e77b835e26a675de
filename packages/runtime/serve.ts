import { allFiles } from "#agent";
import { realClock } from "#core";
import type { InferenceOptions } from "#inference";
import { Store } from "#store";
import { type Environment, modelsDirOf, twilioSettingsOf } from "./environment.ts";
import { Host } from "./host.ts";
import { loadAgent } from "./load-agent.ts";
import { Server, type ServerParts } from "./server.ts";
import { EmbeddedSpeech } from "./speech.ts";

export interface ServeOptions extends Pick<ServerParts, "logger" | "onEvent">, Pick<InferenceOptions, "onProgress"> {
  /** Agents' folders. */
  agents: readonly string[];
  port?: number;
  host?: string;
  dataDir?: string;
  env?: Environment;
}

export interface Service {
  url: string;
  /** What is served, for a start-up message. */
  agents: { name: string; numbers: string[] }[];
  /** Live calls get `drainMs` to finish, and then go to their fallback. */
  close(drainMs?: number): Promise<void>;
}

/** Answers calls until it is closed. It resolves once the models are warm. */
export async function serve(options: ServeOptions): Promise<Service> {
  const {
    port = 8080,
    host = "0.0.0.0",
    dataDir = ".sealine",
    env = process.env,
    logger,
    onEvent,
    onProgress,
  } = options;
  const twilio = twilioSettingsOf(env);
  const agents = await allFiles(options.agents.map(loadAgent));
  const clock = realClock();
  const store = await Store.open(dataDir);
  const speech = new EmbeddedSpeech({
    modelsDir: modelsDirOf(env),
    onProgress,
    onRestart: (worker, cause) => logger?.warn({ worker }, `Replaced a model worker: ${cause}`),
  });
  const release = () => Promise.all([speech.close(), store.close()]);
  const onVoiceFallback = (cause: string) => logger?.warn(`The embedded voice took over: ${cause}`);
  const onRecognizerFallback = (cause: string) => logger?.warn(`The embedded recogniser took over: ${cause}`);
  const hostOf: ServerParts["hostOf"] = (agent) =>
    Host.prepare(agent, { speech, clock, env, onVoiceFallback, onRecognizerFallback });
  try {
    const server = await Server.start({ agents, hostOf, store, twilio, host, port, logger, onEvent });
    return {
      url: server.url,
      agents: agents.map(({ name, numbers }) => ({ name, numbers })),
      async close(drainMs) {
        await server.close(drainMs);
        await release();
      },
    };
  } catch (error) {
    await release();
    throw error;
  }
}
