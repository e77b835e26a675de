import { realClock } from "#core";
import type { DiagnoseOptions, SavedDiagnosis } from "#runtime";
import { loadAgent } from "#runtime/load-agent";
import { openStore } from "#runtime/open-store";
import { diagnose } from "#runtime/review/diagnose";
import { saveDiagnoses } from "#runtime/review/work-items";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, progressBar, quoted, type Reporting } from "../terminal.ts";

interface Options extends Reporting, Pick<DiagnoseOptions, "since" | "until" | "limit" | "top"> {
  data: string;
  call?: string[];
  out?: string;
}

const BAR_WIDTH = 12;
const STATES = { written: "", updated: "", kept: " (edited, so left as it is)" };

function print({ title, calls, lostCalls, fix, workItem, state }: SavedDiagnosis, most: number): void {
  const bar = "█".repeat(Math.ceil((calls / most) * BAR_WIDTH)).padEnd(BAR_WIDTH);
  const count = `${String(calls).padStart(String(most).length)} ${calls === 1 ? "call " : "calls"}`;
  const indent = " ".repeat(BAR_WIDTH + count.length + 3);
  console.log(
    `${paint("red", bar)} ${count}  ${paint("bold", harmless(title))}${lostCalls > 0 ? `, ${lostCalls} lost` : ""}`,
  );
  console.log(
    paint("gray", harmless(`${indent}${fix.file ? `Change ${fix.file}. ` : ""}See ${workItem}${STATES[state]}`)),
  );
}

export async function run(folder: string, { json, data, call, out, ...options }: Options): Promise<void> {
  const agent = await loadAgent(folder);
  const store = await openStore(data, process.env, { create: false });
  const show = progressBar();
  const onProgress = (done: number, total: number) => total > 100 && show("Reading calls", done / total);
  await withSpeech(async (speech) => {
    const embedder = () => speech.embedder(realClock());
    const found = await diagnose(agent, store, { ...options, ids: call, folder: out, embedder, onProgress });
    const { calls, faultyCalls, causes } = found;
    if (calls === 0)
      throw new Error(`No ended call of "${harmless(agent.name)}" fits. "sealine calls" lists the stored ones.`);
    const diagnoses = await saveDiagnoses(agent, found);
    if (json) {
      for (const diagnosis of diagnoses) printJson(diagnosis);
      return;
    }
    for (const diagnosis of diagnoses) print(diagnosis, diagnoses[0]?.calls ?? 1);
    console.log(`${diagnoses.length > 0 ? "\n" : ""}Calls with a fault: ${faultyCalls} of ${calls}.`);
    if (causes > diagnoses.length) console.log(`Rarer causes, which --top would add: ${causes - diagnoses.length}.`);
    if (diagnoses.length > 0)
      console.log(
        `Each scenario fails until its cause is fixed: sealine simulate ${quoted(folder)} ${quoted(found.folder)}`,
      );
  }).finally(() => store.close());
}
