import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import type { Reply, Request, Task } from "./protocol.ts";
import { onStillness } from "./stillness.ts";

export type Outcome = Reply | { death: string };

/** One child process, which performs one task at a time. */
export class WorkerProcess {
  /** Resolves with the cause once the process has gone. */
  readonly exited: Promise<string>;
  readonly #child: ChildProcess;
  #settle: ((outcome: Outcome) => void) | undefined;
  #killedFor: string | undefined;

  /** The name only labels the process in `ps`. */
  constructor(name: string) {
    this.#child = fork(createRequire(import.meta.url).resolve("#built/inference/worker"), [name], {
      execArgv: [],
      // A model's weights are read end to end for each token, which is a quarter quicker from huge pages. Only glibc reads this.
      env: { GLIBC_TUNABLES: "glibc.malloc.hugetlb=1", ...process.env },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      // Ctrl-C goes to the terminal's whole process group, and could arrive before the worker is able to ignore it.
      detached: process.platform !== "win32",
    });
    // An idle worker does not keep the program alive. During a task the timer in `perform` does.
    this.#child.unref();
    this.#child.channel?.unref();
    this.#child.on("message", (reply: Reply) => this.#settle?.(reply));
    this.exited = new Promise((resolve) => {
      const end = (cause: string) => {
        resolve(cause);
        this.#settle?.({ death: cause });
      };
      this.#child.on("error", (error) => end(error.message));
      this.#child.on("exit", (code, signal) =>
        end(this.#killedFor ?? (signal ? `signal ${signal}` : `exit code ${code}`)),
      );
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  perform(task: Task, hangMs: number, signal?: AbortSignal): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#send(task);
      const cancel = () => this.#send("cancel");
      signal?.addEventListener("abort", cancel);
      // If this process was the one that stood still, the reply is waiting and is read before the immediate runs.
      let verdict: NodeJS.Immediate | undefined;
      const timer = setTimeout(() => {
        verdict = setImmediate(() => this.kill(`no answer within ${hangMs} ms`));
      }, hangMs);
      // A job computes and never waits, but a load may.
      const { pid } = this;
      const endWatch = task.job && pid ? onStillness(pid, () => this.kill("it stood still")) : undefined;
      this.#settle = (outcome) => {
        endWatch?.();
        this.#settle = undefined;
        clearTimeout(timer);
        clearImmediate(verdict);
        signal?.removeEventListener("abort", cancel);
        resolve(outcome);
      };
    });
  }

  kill(cause: string): void {
    this.#killedFor ??= cause;
    this.#child.ref();
    this.#child.kill("SIGKILL");
  }

  #send(request: Request): void {
    // A process that could not be started has no channel.
    if (!this.#child.connected) return;
    this.#child.send(request, (error) => error && this.kill("it closed its channel"));
  }
}
