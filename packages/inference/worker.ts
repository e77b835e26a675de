import type { Engine, Instance, Jobs, Reply, Request, Result, Task } from "./protocol.ts";

const loaded = new Map<number, Jobs>();
let current = new AbortController();

async function jobsOf({ id, module, config }: Instance): Promise<Jobs> {
  const known = loaded.get(id);
  if (known) return known;
  const engine: Engine = await import(module);
  const jobs = await engine.load(config as never);
  loaded.set(id, jobs);
  return jobs;
}

async function perform({ instance, job }: Task, signal: AbortSignal): Promise<Result> {
  try {
    const jobs = await jobsOf(instance);
    return { output: job && (await jobs[job.name]?.(job.input as never, signal)) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

let reportedMs = 0;

function reply(result: Result): void {
  const { user, system } = process.cpuUsage();
  const usedMs = (user + system) / 1000;
  // Sending fails only when the parent has gone, and then "disconnect" follows.
  process.send?.({ ...result, processorMs: usedMs - reportedMs } satisfies Reply, undefined, undefined, () => {});
  reportedMs = usedMs;
}

process.on("message", (request: Request) => {
  if (request === "cancel") return current.abort();
  current = new AbortController();
  void perform(request, current.signal).then(reply);
});

process.on("disconnect", () => process.exit());

// systemd asks all of a service's processes to stop. Calls are still being finished, and the parent says when it is done.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
