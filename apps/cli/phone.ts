import { pino } from "pino";
import type { Agent } from "#runtime";
import { Phone } from "#runtime/outbound/phone";
import { downloadBar } from "./download-bar.ts";
import { harmless, paint } from "./terminal.ts";

export interface Listening {
  port: number;
  host: string;
  data: string;
}

export interface Dialling extends Listening {
  simulate?: boolean;
  realtime?: boolean;
}

/** Standard output is for the report, so the server's warnings go to standard error. */
const warnings = { write: (line: string) => console.error(paint("yellow", harmless(JSON.parse(line).msg ?? line))) };

export async function withPhone(agent: Agent, options: Dialling, work: (phone: Phone) => Promise<void>): Promise<void> {
  const { port, host, data, simulate, realtime } = options;
  const logger = pino({ level: "warn" }, warnings);
  // A stray rejection in the agent's tools must not cut a call off.
  process.on("unhandledRejection", (error) => logger.error(`Unhandled rejection: ${error}`));
  const phone = await Phone.open(agent, {
    port,
    host,
    dataDir: data,
    simulate,
    realTime: realtime,
    logger,
    onProgress: downloadBar(),
  });
  await work(phone).finally(() => phone.close());
}
