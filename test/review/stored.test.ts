import { expect, onTestFinished, test } from "vitest";
import { storedLogs } from "#learning";
import { Store } from "#store";
import { emptyDatabase, SET_UPS } from "../support/databases.ts";
import { CALL_INFO } from "../support/fake-call.ts";
import { keep } from "./stored-calls.ts";

const logOf = (callId, day, agent = "Test") => [
  { type: "call_start", ...CALL_INFO, callId, agent, startedAt: `2027-03-0${day}T09:00:00.000Z`, atMs: 0 },
  ...Array.from({ length: 12 }, (_, atMs) => ({ type: "turn", text: `"a", ${atMs}]`, keys: "", atMs })),
  { type: "call_end", outcome: "completed", atMs: 20 },
];

test.each(SET_UPS)("ended calls are read whole, the latest first, on %s", async (setUp) => {
  const { dataDir, databaseUrl } = await emptyDatabase(setUp);
  const store = await Store.open(dataDir, { databaseUrl });
  onTestFinished(() => store.close());
  const [a, b, c] = [logOf("a", 1), logOf("b", 2), logOf("c", 3, "Other")];
  for (const log of [b, c, a, logOf("live", 4).slice(0, -1)]) await keep(store, log);
  const read = async (filter, onProgress) => {
    const logs = [];
    for await (const log of storedLogs(store, filter, onProgress)) logs.push(log);
    return logs;
  };

  const progress = [];
  expect(await read({}, (done, total) => progress.push(done / total))).toEqual([c, b, a]);
  expect(progress).toEqual([1 / 3, 2 / 3, 1]);
  expect(await read({ agent: "Test", limit: 1 })).toEqual([b]);
  expect(await read({ since: b[0].startedAt, until: c[0].startedAt })).toEqual([b]);
  expect(await read({ ids: ["a"] })).toEqual([a]);
  await expect(read({ ids: ["z"] })).rejects.toThrow("There is no call z.");
});
