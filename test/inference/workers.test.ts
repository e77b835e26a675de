import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { Inference } from "#inference";

const ENGINE = new URL("test-engine.js", import.meta.url).href;
const POOL = { name: "test", maxWorkers: 1, hangMs: 20_000 };
const NOW = { withinMs: 0 };

const folder = await mkdtemp(join(tmpdir(), "sealine-workers-"));
afterAll(() => rm(folder, { recursive: true }));

async function start({ config = {}, pool = {} } = {}) {
  const restarts = [];
  const inference = new Inference({ onRestart: (worker, cause) => restarts.push(`${worker}: ${cause}`) });
  onTestFinished(() => inference.close());
  return { inference, restarts, engine: await inference.load(ENGINE, config, { ...POOL, ...pool }) };
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A separate program that loads the engine and then runs `rest`. */
function program(rest: string) {
  const source = `
    import { Inference } from "#inference";
    const inference = new Inference();
    const engine = await inference.load(${JSON.stringify(ENGINE)}, {}, ${JSON.stringify(POOL)});
    ${rest}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source], { detached: true });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, nextLine: async () => String((await once(child.stdout, "data"))[0]).trim() };
}

test("waiting jobs run in order of deadline, and an aborted one never runs", async () => {
  const { engine } = await start();
  const stale = new AbortController();
  const run = (label: string, withinMs: number, signal?: AbortSignal) =>
    engine.run("work", { label }, { withinMs, signal });
  const jobs = [run("running", 9000), run("late", 5000), run("soon", 1000), run("urgent", 0)];
  const dropped = run("stale", 0, stale.signal);
  stale.abort();
  await expect(dropped).rejects.toThrow("aborted");
  expect((await Promise.all(jobs))[1].history).toEqual(["running", "urgent", "soon", "late"]);
});

test("aborting a running job frees its worker", async () => {
  const { engine, restarts } = await start();
  const slow = engine.run("work", { label: "slow", ms: 600_000 }, { withinMs: 0, signal: AbortSignal.timeout(50) });
  await expect(slow).rejects.toThrow("aborted");
  expect((await engine.run("work", { label: "next" }, NOW)).history).toEqual(["slow", "next"]);
  expect(restarts).toEqual([]);
});

test("an error in a job or in loading is reported, and the worker carries on", async () => {
  const { inference, engine } = await start();
  const pids = inference.workerPids();
  await expect(engine.run("fail", undefined, NOW)).rejects.toThrow("bad input");
  await expect(engine.run("work", { label: () => {} }, NOW)).rejects.toThrow("cannot be sent");
  await expect(inference.load(ENGINE, { refuse: "no such weights" }, POOL)).rejects.toThrow("no such weights");
  expect([(await engine.run("work", {}, NOW)).pid]).toEqual(pids);
});

test("when a worker is killed, its running and waiting jobs finish on another", async () => {
  const { inference, engine, restarts } = await start();
  const [pid] = inference.workerPids();
  const jobs = [engine.run("work", { label: "running", ms: 200 }, NOW), engine.run("work", { label: "waiting" }, NOW)];
  process.kill(pid, "SIGKILL");
  const results = await Promise.all(jobs);
  expect(results.map((result) => result.pid)).not.toContain(pid);
  expect(restarts).toEqual(["test: signal SIGKILL"]);
});

test("a worker that dies while idle is replaced at once, however often", async () => {
  const { inference, engine, restarts } = await start();
  for (let deaths = 1; deaths <= 4; deaths++) {
    process.kill((await engine.run("work", {}, NOW)).pid, "SIGKILL");
    await vi.waitFor(() => expect(restarts).toHaveLength(deaths), 5000);
    expect(inference.workerPids()).toHaveLength(1);
  }
});

test("a worker that hangs is replaced", async () => {
  const { engine, restarts } = await start({ pool: { hangMs: 700 } });
  expect(await engine.run("hangOnce", join(folder, "hung"), NOW)).toBe("recovered");
  expect(restarts).toEqual(["test: no answer within 700 ms"]);
});

test.runIf(process.platform === "linux")(
  "a worker that stands still is replaced, but not one that is slow",
  async () => {
    const { inference, engine, restarts } = await start({ pool: { hangMs: 600_000 } });
    const [pid] = inference.workerPids();
    expect(await engine.run("compute", 900, NOW)).toBe(pid);
    process.kill(pid, "SIGSTOP");
    expect(await engine.run("compute", 0, NOW)).not.toBe(pid);
    expect([isRunning(pid), restarts]).toEqual([false, ["test: it stood still"]]);
    await expect(engine.run("deadlock", undefined, NOW)).rejects.toThrow("it stood still");
  },
);

test("a job that kills every worker fails alone", async () => {
  const { engine } = await start();
  const [poison, bystander] = [engine.run("crash", undefined, NOW), engine.run("work", { label: "fine" }, NOW)];
  await expect(poison).rejects.toThrow("died 3 times in a row (exit code 7)");
  expect((await bystander).history).toEqual(["fine"]);
});

test("workers that cannot start are not restarted for ever, and a later job tries again", async () => {
  const crashWhileExists = join(folder, "broken");
  const { inference, engine } = await start({ config: { crashWhileExists } });
  await writeFile(crashWhileExists, "");
  process.kill(inference.workerPids()[0], "SIGKILL");
  await expect(engine.run("work", { ms: 200 }, NOW)).rejects.toThrow("exit code 9");
  expect(inference.workerPids()).toEqual([]);
  await rm(crashWhileExists);
  expect((await engine.run("work", { label: "back" }, NOW)).history).toEqual(["back"]);
});

test("a pool grows only when jobs wait, up to its limit", async () => {
  const { inference, engine } = await start({ pool: { maxWorkers: 2 } });
  await engine.run("work", {}, NOW);
  expect(inference.workerPids()).toHaveLength(1);
  await Promise.all(Array.from({ length: 6 }, () => engine.run("work", { ms: 100 }, NOW)));
  expect(inference.workerPids()).toHaveLength(2);
});

test("closing rejects unfinished jobs and leaves no process", async () => {
  const { inference, engine, restarts } = await start();
  const [pid] = inference.workerPids();
  const jobs = Promise.allSettled([1, 2].map(() => engine.run("work", { ms: 600_000 }, NOW)));
  await inference.close();
  expect((await jobs).map((job) => job.reason.message)).toEqual(Array(2).fill("The models have been closed."));
  expect([isRunning(pid), restarts]).toEqual([false, []]);
  await expect(engine.run("work", {}, NOW)).rejects.toThrow("closed");
});

test("a worker survives Ctrl-C and SIGTERM, and exits when its parent is killed", async () => {
  const { child, nextLine } = program(`
    setInterval(() => {}, 1000);
    process.on("SIGINT", async () => console.log((await engine.run("work", { ms: 100 }, { withinMs: 0 })).pid));
    console.log(inference.workerPids()[0]);`);
  const pid = await nextLine();
  process.kill(Number(pid), "SIGTERM");
  process.kill(-child.pid, "SIGINT");
  expect(await nextLine()).toBe(pid);
  child.kill("SIGKILL");
  // The worker shares its parent's standard error, so the pipe closes only when both have gone.
  await once(child.stderr.resume(), "close");
});

test("idle workers do not keep a program alive, and the main process never loads onnxruntime", async () => {
  const { child, nextLine } = program(`console.log(process.report.getReport().sharedObjects.join().includes("onnx"))`);
  const exit = once(child, "exit");
  expect(await nextLine()).toBe("false");
  expect((await exit)[0]).toBe(0);
});
