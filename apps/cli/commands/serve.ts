import { runServer } from "#server";
import { downloadBar } from "../download-bar.ts";
import type { Listening } from "../phone.ts";

interface Options extends Listening {
  apiPort?: number;
  apiHost: string;
}

export function run(agents: string[], { port, host, data, apiPort, apiHost }: Options): Promise<void> {
  const api = { port: apiPort, host: apiHost };
  return runServer({ agents, port, host, dataDir: data, api, onProgress: downloadBar() });
}
