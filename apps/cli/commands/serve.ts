import { runServer } from "#server";
import type { Listening } from "../phone.ts";
import { downloadBar } from "../speech.ts";

interface Options extends Listening {
  apiPort?: number;
  apiHost: string;
}

export function run(agents: string[], { port, host, data, apiPort, apiHost }: Options): Promise<void> {
  const api = { port: apiPort, host: apiHost };
  return runServer({ agents, port, host, dataDir: data, api, onProgress: downloadBar() });
}
