import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { emptyDatabase, SET_UPS } from "../support/databases.ts";

test.each(SET_UPS)("a list of 100,000 rows loads into %s within 300 MB", { timeout: 300_000 }, async (setUp) => {
  const env = { DATABASE_URL: (await emptyDatabase(setUp)).databaseUrl };
  const { stdout } = await promisify(execFile)(process.execPath, ["dist/scripts/bench/campaign-size.js"], { env });
  console.log(setUp, stdout);
  const { rows, picked, peakMB } = JSON.parse(stdout);
  expect([rows, picked]).toEqual([100_000, 51]);
  expect(peakMB).toBeLessThan(300);
});
