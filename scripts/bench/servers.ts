import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { defaultModelsDir } from "#inference";
import type { TwilioSettings } from "#telephony";

export const AGENT = "scripts/bench/agent";
const PEER_PACKAGES = ["pipecat-ai[websocket,runner,silero,piper]==1.15.0", "huggingface_hub", "tokenizers==0.23.3"];
/** The first start downloads models. */
const START_LIMIT_MS = 900_000;

export interface Contender {
  name: string;
  url: string;
  pid: number;
  stop(): void;
}

export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function launch(
  name: string,
  command: (port: string) => string[],
  env: Record<string, string>,
): Promise<Contender> {
  const port = await freePort();
  const [program = "", ...args] = command(String(port));
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "inherit"] });
  const { pid = 0 } = child;
  const stop = () => child.kill("SIGKILL");
  process.on("exit", stop);
  const url = `http://127.0.0.1:${port}`;
  for (const limitMs = Date.now() + START_LIMIT_MS; child.exitCode === null && Date.now() < limitMs; await delay(200)) {
    if ((await fetch(`${url}/healthz`).catch(() => undefined))?.ok) return { name, url, pid, stop };
  }
  throw new Error(`${name} did not start.`);
}

export interface SealineOptions {
  name?: string;
  /** The agent's folder, or several. */
  agent?: string | string[];
  env?: Record<string, string>;
}

export async function startSealine(
  modelUrl: string,
  twilio: Required<TwilioSettings>,
  dataDir: string,
  { name = "sealine", agent = AGENT, env }: SealineOptions = {},
): Promise<Contender & { metrics(): Promise<string> }> {
  const [apiPort, token] = [String(await freePort()), randomUUID()];
  const serve = [
    process.execPath,
    "dist/apps/cli/main.js",
    "serve",
    ...[agent].flat(),
    "--host",
    "127.0.0.1",
    "--data",
    dataDir,
  ];
  const server = await launch(name, (port) => [...serve, "--port", port, "--api-port", apiPort], {
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: "none",
    SEALINE_MODEL: "stand-in",
    SEALINE_PUBLIC_URL: twilio.publicUrl,
    SEALINE_API_TOKEN: token,
    TWILIO_AUTH_TOKEN: twilio.authToken,
    TWILIO_API_URL: twilio.apiUrl,
    ...env,
  });
  const headers = { authorization: `Bearer ${token}` };
  return { ...server, metrics: async () => (await fetch(`http://127.0.0.1:${apiPort}/metrics`, { headers })).text() };
}

function installPeer(): string {
  const folder = join(dirname(defaultModelsDir()), "pipecat-1.15.0");
  const python = join(folder, "bin", "python");
  const installed = join(folder, "installed");
  if (!existsSync(installed)) {
    console.error(`Installing Pipecat in ${folder}`);
    execFileSync("python3", ["-m", "venv", folder], { stdio: ["ignore", 2, 2] });
    execFileSync(python, ["-m", "pip", "install", "--quiet", ...PEER_PACKAGES], { stdio: ["ignore", 2, 2] });
    writeFileSync(installed, "");
  }
  return python;
}

export interface PipecatOptions {
  name?: string;
  /** A Python that has Pipecat. Without one it is installed. */
  python?: string;
  /** Selects its silence timer, which runs for this long after Silero's own 0.2 s. */
  waitS?: number;
  /** The longest that Smart Turn waits. */
  maxWaitS?: number;
  /** For each model. By default as many as ours get, which is two where there are two cores. */
  threads?: number;
}

export function startPipecat(modelUrl: string, options: PipecatOptions = {}): Promise<Contender> {
  const { name = "Pipecat", python = installPeer(), waitS, maxWaitS } = options;
  return launch(name, (port) => [python, "scripts/bench/pipecat_bot.py", port, "base"], {
    OPENAI_BASE_URL: modelUrl,
    PEER_THREADS: String(options.threads ?? Math.min(2, availableParallelism())),
    ...(waitS !== undefined && { PEER_WAIT_S: String(waitS) }),
    ...(maxWaitS !== undefined && { PEER_MAX_WAIT_S: String(maxWaitS) }),
  });
}
