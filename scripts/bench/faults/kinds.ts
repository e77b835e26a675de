import { execFileSync } from "node:child_process";
import type { StandInReply } from "../../chat-stand-in.ts";
import type { ServerProcess } from "./server-process.ts";

export interface Fault {
  name: string;
  /** What the model does meanwhile, for all agents but the bystander. */
  reply?: StandInReply;
  begin?(): void;
  end?(): void;
}

const BROKEN_OFF = ["We", " open"];

export const MODEL_FAULTS: Fault[] = [
  { name: "model stalls at first", reply: { deltas: [], ending: "stall" } },
  { name: "model stalls midway", reply: { deltas: BROKEN_OFF, ending: "stall" } },
  { name: "model resets at first", reply: { deltas: [], ending: "reset" } },
  { name: "model resets midway", reply: { deltas: BROKEN_OFF, ending: "reset" } },
  { name: "model answers 429", reply: { deltas: [], status: 429 } },
];

export function workerFaults(server: ServerProcess): Fault[] {
  return [...new Set(server.workers().map(({ name }) => name))].sort().flatMap((pool) =>
    (["SIGKILL", "SIGSTOP"] as const).map((signal) => ({
      name: `${pool} gets ${signal}`,
      begin() {
        for (const { name, pid } of server.workers()) if (name === pool) process.kill(pid, signal);
      },
    })),
  );
}

export function diskFault(server: ServerProcess): Fault {
  return { name: "disk is full", begin: () => server.setDisk(false), end: () => server.setDisk(true) };
}

/** `control` is the script of with-postgres.sh. */
export function postgresFaults(control: string): Fault[] {
  const run = (action: string) => () => void execFileSync(control, [action]);
  return [
    { name: "PostgreSQL stops", begin: run("stop"), end: run("start") },
    { name: "PostgreSQL freezes", begin: run("freeze"), end: run("thaw") },
  ];
}
