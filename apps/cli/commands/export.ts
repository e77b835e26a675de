import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ExportOptions } from "#runtime";
import { loadAgent } from "#runtime/load-agent";
import { openStore } from "#runtime/open-store";
import { trainingData } from "#runtime/review/export";
import { printJson, progressBar, type Reporting } from "../terminal.ts";

interface Options extends Reporting, ExportOptions {
  data: string;
  call?: string[];
  out?: string;
}

/** A run that fails, or finds nothing, leaves an earlier file as it was. */
async function writeWhole(file: string, lines: AsyncIterable<string>): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await pipeline(lines, createWriteStream(draft, { mode: 0o600 }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

export async function run(folder: string | undefined, { json, data, call, out, ...options }: Options): Promise<void> {
  const agent = folder && (await loadAgent(folder)).name;
  const store = await openStore(data, process.env, { create: false });
  const show = progressBar();
  const counts = { lines: 0, calls: 0, withoutModel: 0, notGood: 0 };
  const leftOut = () =>
    [
      counts.withoutModel > 0 && ` Calls in which no language model took part: ${counts.withoutModel}.`,
      counts.notGood > 0 && ` Calls that went badly, which --all takes too: ${counts.notGood}.`,
    ]
      .filter(Boolean)
      .join("");

  async function* lines() {
    const onProgress = (done: number, total: number) => total > 100 && show("Reading calls", done / total);
    for await (const found of trainingData(store, { ...options, agent, ids: call, onProgress })) {
      if (found === "no_model") counts.withoutModel++;
      else if (found === "not_good") counts.notGood++;
      else if (found.length > 0) {
        counts.calls++;
        counts.lines += found.length;
        yield found.map((each) => `${JSON.stringify(each)}\n`).join("");
      }
    }
    if (counts.lines === 0) throw new Error(`There is nothing to export.${leftOut() || " No ended call fits."}`);
  }

  try {
    await (out ? writeWhole(out, lines()) : pipeline(lines(), process.stdout, { end: false }));
  } finally {
    await store.close();
  }
  const kind = options.format === "rollouts" ? "Rollouts" : "Examples";
  if (json && out) printJson({ file: out, ...counts });
  else console.error(`${kind} written: ${counts.lines}. Calls that they come from: ${counts.calls}.${leftOut()}`);
}
