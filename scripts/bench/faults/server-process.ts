import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { freePort } from "../servers.ts";

/** `sealine serve`, on Linux, with its log in its data folder. */
export class ServerProcess {
  readonly url: string;
  readonly logFile: string;
  #child: ChildProcess | undefined;

  private constructor(
    private readonly agents: readonly string[],
    private readonly dataDir: string,
    private readonly env: Record<string, string>,
    private readonly port: number,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.logFile = join(dataDir, "server.log");
  }

  static async start(agents: readonly string[], dataDir: string, env: Record<string, string>): Promise<ServerProcess> {
    mkdirSync(dataDir, { recursive: true });
    const server = new ServerProcess(agents, dataDir, env, await freePort());
    process.on("exit", () => server.#child?.kill("SIGKILL"));
    await server.restart();
    return server;
  }

  async restart(): Promise<void> {
    const address = ["--host", "127.0.0.1", "--port", String(this.port), "--api-port", "0"];
    const args = [resolve("dist/apps/cli/main.js"), "serve", ...this.agents, ...address, "--data", this.dataDir];
    // No database, webhook or key of whoever runs this may reach it.
    const kept = Object.entries(process.env).filter(([name]) => /^(HOME|XDG_|HF_|SEALINE_MODELS_DIR)/.test(name));
    const env = { ...Object.fromEntries(kept), ...this.env };
    const log = openSync(this.logFile, "a");
    const child = spawn(process.execPath, args, { cwd: this.dataDir, env, stdio: ["ignore", log, "inherit"] });
    closeSync(log);
    this.#child = child;
    while (!(await fetch(`${this.url}/healthz`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error("The server did not start.");
      await delay(100);
    }
  }

  /** By the name of their pool. */
  workers(): { name: string; pid: number }[] {
    const pid = this.#child?.pid;
    return (readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []).map((child) => ({
      name: readFileSync(`/proc/${child}/cmdline`, "utf8").split("\0").at(-2) ?? "",
      pid: Number(child),
    }));
  }

  /** With no room, each write to a file fails, as on a full disk. */
  setDisk(hasRoom: boolean): void {
    execFileSync("prlimit", ["--pid", String(this.#child?.pid), `--fsize=${hasRoom ? "unlimited" : 0}:`]);
  }

  /** Resolves with its exit code. */
  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null | undefined> {
    if (this.#child?.kill(signal)) await once(this.#child, "exit");
    return this.#child?.exitCode;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
