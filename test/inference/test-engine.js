import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export async function load({ refuse, crashWhileExists }) {
  if (refuse) throw new Error(refuse);
  if (crashWhileExists && existsSync(crashWhileExists)) process.exit(9);
  const history = [];
  return {
    async work({ label, ms = 0 }, signal) {
      history.push(label);
      await sleep(ms, undefined, { signal });
      return { pid: process.pid, history };
    },
    async fail() {
      throw new Error("bad input");
    },
    async crash() {
      process.exit(7);
    },
    async hangOnce(markerPath) {
      if (existsSync(markerPath)) return "recovered";
      appendFileSync(markerPath, "");
      for (;;);
    },
    async deadlock() {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    },
    async compute(ms) {
      for (const endMs = performance.now() + ms; performance.now() < endMs; );
      return process.pid;
    },
  };
}
