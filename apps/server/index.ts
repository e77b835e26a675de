import { once } from "node:events";
import { pino } from "pino";
import { type ServeOptions, serve, webhookSender } from "#runtime";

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

/** Serves as a process does: it logs to standard output, and stops gracefully on a signal. */
export async function runServer(options: Omit<ServeOptions, "logger">): Promise<void> {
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
  for (const { name, numbers } of service.agents) logger.info(`${name} answers ${numbers.join(", ") || "any number"}`);
  if (!process.env.TWILIO_AUTH_TOKEN) logger.warn("Calls are refused until TWILIO_AUTH_TOKEN is set.");
  logger.info({ url: service.url }, "Ready. Point your number's voice webhook at /twilio/voice");

  const listening = new AbortController();
  await Promise.any(["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: listening.signal })));
  // With no listener left, a second signal ends the process at once.
  listening.abort();
  logger.info(`Stopping. Live calls have ${DRAIN_MS / 1000} s to finish.`);
  await service.close(DRAIN_MS);
}
