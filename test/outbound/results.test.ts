import { execFile } from "node:child_process";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { resultsCsv } from "../../packages/runtime/outbound/results.ts";

const BLANK = { to: "+14155550100", status: "done", calls: [], summary: "", missing: [], facts: {}, references: {} };

async function resultsOf(tasks) {
  const all = Readable.from(tasks.map((task, line) => ({ ...BLANK, line, fields: {}, ...task })));
  return parse(await text(resultsCsv(all)), { bom: true, columns: true });
}

test("every fact, field and reference has a column, whichever row brings it", async () => {
  expect(
    await resultsOf([{ facts: { status: "gold" } }, { fields: { price: 80 }, references: { case: "007" } }]),
  ).toMatchObject([
    { status: "done", list_status: "gold", result_price: "" },
    { status: "done", list_status: "", result_price: "80", reference_case: "'007" },
  ]);
});

test("fields with ever new names share one last column, and none is lost", async () => {
  const rows = await resultsOf(Array.from({ length: 450 }, (_, index) => ({ fields: { [`f${index}`]: index } })));
  expect(rows).toHaveLength(450);
  expect(rows[199]).toMatchObject({ result_f199: "199", more: "" });
  expect(rows[449]).toMatchObject({ result_f199: "", more: '{"result_f449":449}' });
});

test("rows of any script come back whole, however many reads they take", async () => {
  const names = Array.from({ length: 1000 }, (_, index) => `${index}\u2028${"é漢🙂".repeat(50)}\n.`);
  expect((await resultsOf(names.map((name) => ({ facts: { name } })))).map(({ name }) => name)).toEqual(names);
});

test("results that are larger than the heap are written whole", async () => {
  const script = `
    import { resultsCsv } from "./dist/packages/runtime/outbound/results.js";
    const blank = ${JSON.stringify({ ...BLANK, fields: {} })};
    async function* tasks() {
      for (let line = 0; line < 50_000; line++) yield { ...blank, line, summary: "a".repeat(2000) };
    }
    let length = 0;
    for await (const chunk of resultsCsv(tasks())) length += chunk.length;
    console.log(String(length));`;
  const args = ["--max-old-space-size=64", "--input-type=module", "-e", script];
  expect(Number((await promisify(execFile)(process.execPath, args)).stdout)).toBeGreaterThan(100e6);
});
