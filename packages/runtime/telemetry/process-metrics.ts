import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { Cancel } from "#core";
import type { Inference } from "#inference";

const LOOK_MS = 100;
/** A frame of audio is due every 20 ms. */
const LATE_S = [0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.25, 0.5, 1];

/** How hard the server is pressed: its event loop, which carries the audio, and its models' workers. */
export function processMetrics(
  registry: Registry,
  inference: Pick<Inference, "strain">,
  callLimit: () => number,
): Cancel {
  const registers = [registry];
  /** Read afresh for each scrape. */
  const sampled = (Kind: typeof Counter | typeof Gauge, name: string, help: string, read: () => [object, number][]) =>
    new Kind({
      ...{ name, help, registers, labelNames: ["pool"] },
      collect(this: Pick<Counter, "reset" | "inc">) {
        this.reset();
        for (const [labels, value] of read()) this.inc(labels, value);
      },
    });
  const byPool = (key: "workers" | "waiting" | "busyMs", scale = 1) => {
    return () => inference.strain().map((pool): [object, number] => [{ pool: pool.name }, pool[key] * scale]);
  };
  sampled(Gauge, "sealine_inference_workers", "Worker processes.", byPool("workers"));
  sampled(Gauge, "sealine_inference_queued_jobs", "Jobs that wait for a worker.", byPool("waiting"));
  sampled(Counter, "sealine_inference_busy_seconds_total", "Time that workers spent on jobs.", byPool("busyMs", 0.001));
  sampled(Gauge, "sealine_call_limit", "How many calls the server would hold just now.", () => [[{}, callLimit()]]);
  sampled(Gauge, "process_resident_memory_bytes", "Memory, without the workers'.", () => [
    [{}, process.memoryUsage.rss()],
  ]);
  sampled(Counter, "process_cpu_seconds_total", "Processor time, without the workers'.", () => {
    const { user, system } = process.cpuUsage();
    return [[{}, (user + system) / 1e6]];
  });

  const help = "How late the event loop was, ten times a second.";
  const late = new Histogram({ name: "sealine_event_loop_delay_seconds", help, buckets: LATE_S, registers });
  let lookedAtMs = performance.now();
  const timer = setInterval(() => {
    const nowMs = performance.now();
    late.observe(Math.max(0, nowMs - lookedAtMs - LOOK_MS) / 1000);
    lookedAtMs = nowMs;
  }, LOOK_MS).unref();
  return () => clearInterval(timer);
}
