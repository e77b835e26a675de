import { readdir, readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";

const LOOK_MS = 200;
const STILL_LOOKS = 2;

/** The processor time of a process's threads, or nothing if one of them is ready to run or waits for the disk. */
async function restingTicks(pid: number): Promise<number | undefined> {
  let ticks = 0;
  for (const thread of await readdir(`/proc/${pid}/task`)) {
    const stat = await readFile(`/proc/${pid}/task/${thread}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (fields[0] === "R" || fields[0] === "D") return undefined;
    ticks += Number(fields[11]) + Number(fields[12]);
  }
  return ticks;
}

/**
 * Calls back if a process stands still: it is stopped or deadlocked. One that is only slow, on however busy a machine,
 * does not. Only Linux can tell. It gives back what ends the watch.
 */
export function onStillness(pid: number, action: () => void): () => void {
  let isWatching = true;
  async function watch(): Promise<void> {
    for (let last: number | undefined, looks = 0; isWatching; await delay(LOOK_MS, undefined, { ref: false })) {
      const ticks = await restingTicks(pid).catch(() => undefined);
      looks = ticks !== undefined && ticks === last ? looks + 1 : 0;
      last = ticks;
      if (looks === STILL_LOOKS && isWatching) return action();
    }
  }
  const timer = setTimeout(watch, LOOK_MS);
  return () => {
    isWatching = false;
    clearTimeout(timer);
  };
}
