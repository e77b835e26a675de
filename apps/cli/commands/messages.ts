import { valueAt } from "#language";
import { TAKE_MESSAGE } from "#runtime/built-in-tools";
import { openStore } from "#runtime/open-store";
import { harmless, paint, printJson, type Reporting } from "../terminal.ts";

export async function run({ json, data, limit }: Reporting & { data: string; limit: number }): Promise<void> {
  const store = await openStore(data, process.env, { create: false });
  const runs = await store.toolRuns(TAKE_MESSAGE, limit).finally(() => store.close());
  if (runs.length === 0 && !json) console.log("No messages.");
  for (const { args, ...call } of runs) {
    const [message, name, phone] = ["message", "name", "phone"].map((key) => valueAt(args, key));
    const heading = [call.startedAt, name, phone ?? call.from, `call ${call.id}`].filter(Boolean).join("  ");
    if (json) printJson({ ...call, message, name, phone });
    else console.log(`${paint("gray", harmless(heading))}\n${harmless(String(message))}\n`);
  }
}
