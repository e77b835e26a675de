import { once } from "node:events";
import { pino } from "pino";
import { type ApiOptions, type ServeOptions, serve, serveApi, webhookSender } from "#runtime";

/** Orchestrators commonly kill a process 30 s after they ask it to stop. */
const DRAIN_MS = 25_000;

/** A person at a terminal gets the log as sentences. */
const readable = {
  write(line: string): void {
    const { time, level, msg, ...details } = JSON.parse(line);
    const more = Object.keys(details).length > 0 ? `  ${JSON.stringify(details)}` : "";
    console.log(
      `${time.slice(11, 19)} ${level.padEnd(5)} ${JSON.stringify(msg).slice(1, -1).replaceAll('\\"', '"')}${more}`,
    );
  },
};

/** Aborts on Ctrl-C, or when the process is asked to stop. A second signal ends the process at once. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  const signals = ["SIGINT", "SIGTERM"];
  const stop = () => {
    for (const name of signals) process.off(name, stop);
    interrupted.abort();
  };
  for (const name of signals) process.on(name, stop);
  return interrupted.signal;
}

/** Serves as a process does: it logs to standard output, and stops gracefully on a signal. */
export async function runServer(
  options: Omit<ServeOptions, "logger">,
  apiAddress: Pick<ApiOptions, "host" | "port">,
): Promise<void> {
  const logger = pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    process.stdout.isTTY ? readable : undefined,
  );
  // A stray rejection in one agent's tools must not end everyone's calls.
  process.on("unhandledRejection", (error) => logger.error({ err: error }, "Unhandled rejection"));
  const service = await serve({ ...options, logger, send: webhookSender(process.env) });
  const api = await serveApi(service, { ...apiAddress, dataDir: options.dataDir, logger }).catch(async (error) => {
    await service.close();
    throw error;
  });
  for (const { name, numbers } of service.agents) logger.info(`${name} answers ${numbers.join(", ") || "any number"}`);
  if (!process.env.TWILIO_AUTH_TOKEN) logger.warn("Calls are refused until TWILIO_AUTH_TOKEN is set.");
  else if (service.cannotDial) logger.warn(service.cannotDial);
  logger.info({ apiUrl: api.url }, `The API's token is in ${api.tokenSource}`);
  logger.info({ url: service.url }, "Ready. Point your number's voice webhook at /twilio/voice");

  await once(interruption(), "abort");
  logger.info(`Stopping. Live calls have ${DRAIN_MS / 1000} s to finish.`);
  // A live call may still need an answer to its question.
  await service.close(DRAIN_MS).finally(api.close);
}
