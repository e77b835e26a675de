import { once } from "node:events";
import { type Logger, pino } from "pino";
import { type Api, type ApiOptions, type ServeOptions, type Service, serve, serveApi, webhookSender } from "#runtime";

/** Orchestrators commonly kill a process 30 s after they ask it to stop. */
const DRAIN_MS = 25_000;
/** npm passes Ctrl-C on to a process that the terminal has already sent it to. */
const ECHO_MS = 300;

/** Of the log, while nothing reads it. */
const MAX_UNREAD_BYTES = 16e6;

/** On a full disk, or with no reader, lines are lost and calls go on. pino's own stream would end or freeze the process. */
const plain = {
  write(line: string): void {
    if (process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(line);
  },
};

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
    setTimeout(() => signals.map((name) => process.off(name, stop)), ECHO_MS).unref();
    interrupted.abort();
  };
  for (const name of signals) process.on(name, stop);
  return interrupted.signal;
}

/** At a terminal the link signs a person in. Other output is somebody's log, and never holds the token. */
export function consoleLink({ url, token }: Api, page = ""): string {
  const reachable = url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:");
  return `${reachable}/#/${page}${process.stdout.isTTY ? `?token=${encodeURIComponent(token)}` : ""}`;
}

export interface Running {
  service: Service;
  api: Api;
  logger: Logger;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
}

function announce({ service, api, logger }: Running): void {
  for (const { name, numbers } of service.agents) logger.info(`${name} answers ${numbers.join(", ") || "any number"}`);
  if (!process.env.TWILIO_AUTH_TOKEN) logger.warn("Twilio's calls are refused until TWILIO_AUTH_TOKEN is set.");
  else if (service.cannotDial) logger.warn(service.cannotDial);
  logger.info({ apiUrl: api.url }, `The API's token is in ${api.tokenSource}`);
  logger.info(`The console is at ${consoleLink(api)}`);
  logger.info({ url: service.url }, "Ready. Point your number's voice webhook at /twilio/voice");
}

interface RunOptions extends Omit<ServeOptions, "logger"> {
  api?: Pick<ApiOptions, "host" | "port">;
  /** Takes over the terminal once the server is ready. Only problems are logged then. */
  present?(running: Running): Promise<void>;
}

/** Serves as a process does: it logs to standard output, and stops gracefully on a signal. */
export async function runServer({ api: apiAddress, present, ...options }: RunOptions): Promise<void> {
  const logger = pino(
    {
      level: present ? "warn" : "info",
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    process.stdout.isTTY ? readable : plain,
  );
  // Other commands end when their output fails.
  process.stdout.removeAllListeners("error").on("error", () => {});
  // A stray rejection in one agent's tools must not end everyone's calls.
  process.on("unhandledRejection", (error) => logger.error({ err: error }, "Unhandled rejection"));
  const service = await serve({ ...options, logger, send: webhookSender(process.env) });
  let api: Api | undefined;
  try {
    api = await serveApi(service, { ...apiAddress, dataDir: options.dataDir, logger });
    const signal = interruption();
    await Promise.all([once(signal, "abort"), (present ?? announce)({ service, api, logger, signal })]);
    logger.info(`Stopping. Live calls have ${DRAIN_MS / 1000} s to finish.`);
  } finally {
    // A live call may still need an answer to its question.
    await service.close(DRAIN_MS).finally(api?.close);
  }
}
