import { onTestFinished } from "vitest";
import { Store } from "#store";
import { folderWith } from "../support/folders.ts";

export async function keep(store, log) {
  const writer = store.writer(log[0].callId, (error) => {
    throw error;
  });
  for (const event of log) writer.append(event);
  await writer.flush();
}

/** A data folder that holds these calls. */
export async function storeWith(logs) {
  const folder = folderWith();
  const store = await Store.open(folder);
  onTestFinished(() => store.close());
  for (const log of logs) await keep(store, log);
  return { folder, store };
}
