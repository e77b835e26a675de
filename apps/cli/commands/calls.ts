import { openStore } from "#runtime";
import { harmless, printJson, type Reporting, timeOf } from "../terminal.ts";
import { transcriptPrinter } from "../transcript.ts";

interface Options extends Reporting {
  data: string;
  limit: number;
}

export async function run(id: string | undefined, { json, data, limit }: Options): Promise<void> {
  const store = await openStore(data, process.env, { create: false });
  try {
    if (id) {
      const log = await store.log(id);
      if (log.length === 0) throw new Error(`There is no call ${id}. "sealine calls" lists them.`);
      const print = json ? printJson : transcriptPrinter();
      for (const event of log) print(event);
      return;
    }
    const calls = await store.calls(limit);
    if (calls.length === 0 && !json) console.log("No calls yet.");
    for (const call of calls) {
      const length = call.durationMs === null ? "--:--.-" : timeOf(call.durationMs);
      const columns = [
        call.id,
        call.startedAt,
        length,
        (call.outcome ?? "unfinished").padEnd(11),
        call.from,
        call.agent,
      ];
      if (json) printJson(call);
      else console.log(harmless(columns.join("  ")));
    }
  } finally {
    await store.close();
  }
}
