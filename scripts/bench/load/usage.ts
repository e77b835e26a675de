import { readdirSync, readFileSync } from "node:fs";

/** Linux counts processor time in hundredths of a second. */
const TICK_S = 0.01;

export interface Usage {
  cpuS: number;
  /** The part of `cpuS` that the first process took. */
  mainCpuS: number;
  residentMb: number;
}

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has ended since it was listed.
    return "";
  }
}

/** What a process and all its descendants have used, those that have ended included. It needs Linux. */
export function usageOf(pid: number): Usage {
  const stat = read(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [user = 0, system = 0, endedUser = 0, endedSystem = 0] = fields.slice(11, 15).map(Number);
  const usage = {
    cpuS: (user + system + endedUser + endedSystem) * TICK_S,
    mainCpuS: (user + system) * TICK_S,
    residentMb: Number(/VmRSS:\s*(\d+)/.exec(read(pid, "status"))?.[1] ?? 0) / 1024,
  };
  const threads = stat ? readdirSync(`/proc/${pid}/task`) : [];
  for (const child of threads.flatMap((thread) => read(pid, `task/${thread}/children`).match(/\d+/g) ?? [])) {
    const { cpuS, residentMb } = usageOf(Number(child));
    usage.cpuS += cpuS;
    usage.residentMb += residentMb;
  }
  return usage;
}

function bucketsIn(metrics: string): { upToMs: number; count: number }[] {
  return [...metrics.matchAll(/^sealine_event_loop_delay_seconds_bucket\{le="(.+)"\} (\d+)$/gm)].map(
    ([, le, count]) => ({
      upToMs: le === "+Inf" ? Infinity : 1000 * Number(le),
      count: Number(count),
    }),
  );
}

/** The upper bound of the bucket that holds the 99th percentile of the event loop's delay between two scrapes. */
export function loopDelayP99Ms(before: string, after: string): number | undefined {
  const earlier = bucketsIn(before);
  const buckets = bucketsIn(after).map(({ upToMs, count }, i) => ({ upToMs, count: count - (earlier[i]?.count ?? 0) }));
  const total = buckets.at(-1)?.count ?? 0;
  return buckets.find(({ count }) => count >= 0.99 * total)?.upToMs;
}
