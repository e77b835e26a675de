import { median } from "#core";

export interface Timing {
  ms: number;
  cpuMs: number;
  /** The longest that the event loop, and so every call's audio, had to wait. */
  stallMs?: number;
}

/** Measures something up to three times, and notes the median of each figure. */
export type Recorder = (what: string, measure: () => Promise<Timing>, options?: { once?: boolean }) => Promise<void>;

const SAMPLES = 3;
/** Anything slower is measured once. */
const QUICK_MS = 300;

export class Table {
  readonly #rows = new Map<string, Partial<Record<"small" | "large", Timing>>>();

  column(size: "small" | "large"): Recorder {
    return async (what, measure, { once = false } = {}) => {
      const first = await measure();
      const runs = [first];
      while (!once && first.cpuMs < QUICK_MS && runs.length < SAMPLES) runs.push(await measure());
      const usual = (key: keyof Timing) => median(runs.flatMap((run) => run[key] ?? []).map(Math.round));
      const timing = { ms: usual("ms") ?? 0, cpuMs: usual("cpuMs") ?? 0, stallMs: usual("stallMs") };
      this.#rows.set(what, { ...this.#rows.get(what), [size]: timing });
      console.error(`  ${what}: ${timing.ms} ms`);
    };
  }

  json(): string {
    return [...this.#rows].map(([what, sizes]) => JSON.stringify({ what, ...sizes })).join("\n");
  }

  markdown(): string {
    const rows = [...this.#rows].map(([what, { small, large }]) => [
      what,
      small?.ms,
      small?.cpuMs,
      large?.ms,
      large?.cpuMs,
      large?.stallMs,
    ]);
    const head = ["Milliseconds", "Small", "Processor", "Large", "Processor", "Longest stall"];
    return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}

export function ownCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
