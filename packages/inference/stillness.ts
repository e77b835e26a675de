import { readdir, readFile } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";

const LOOK_MS = 200;
const STILL_LOOKS = 2;

/** Each thread's state, as a letter, and the processor time of all. */
async function lookAt(pid: number): Promise<{ states: string; ticks: number }> {
  const look = { states: "", ticks: 0 };
  const threads = await readdir(`/proc/${pid}/task`);
  for (const stat of await Promise.all(threads.map((id) => readFile(`/proc/${pid}/task/${id}/stat`, "latin1")))) {
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    look.states += fields[0];
    look.ticks += Number(fields[11]) + Number(fields[12]);
  }
  return look;
}

/**
 * Calls back if a process stands still: it is stopped or deadlocked. One that is only slow, on however busy a machine,
 * does not. Only Linux can tell. It gives back what ends the watch.
 */
export function onStillness(pid: number, action: () => void): () => void {
  let isWatching = true;
  async function watch(): Promise<void> {
    for (let last: number | undefined, looks = 0; isWatching; await delay(LOOK_MS, undefined, { ref: false })) {
      const { states = "", ticks } = (await lookAt(pid).catch(() => undefined)) ?? {};
      const isAsleep = /^S+$/.test(states) && ticks === last;
      looks = isAsleep ? looks + 1 : 0;
      last = ticks;
      if (isWatching && (states.includes("T") || looks === STILL_LOOKS)) return action();
    }
  }
  const timer = setTimeout(watch, LOOK_MS);
  return () => {
    isWatching = false;
    clearTimeout(timer);
  };
}
