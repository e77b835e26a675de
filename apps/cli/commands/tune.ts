import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import {
  applyChanges,
  loadAgent,
  type OtherModel,
  openStore,
  prepareTuning,
  type Store,
  sourcesOf,
  type TuneOptions,
  tunePlanText,
  tuneReportHtml,
  tuneReportText,
} from "#runtime";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, progressBar, type Reporting } from "../terminal.ts";

interface Options extends Reporting, Pick<TuneOptions, "turns" | "atOnce" | "sweep" | "channel"> {
  data: string;
  apply?: boolean;
  html?: string;
  model?: OtherModel[];
  latency?: number;
  cutInPrice?: number;
  dryRun?: boolean;
}

const STEPS = { reading: "Reading recordings", timing: "Timing calls", sweeping: "Sweeping turn settings" };

/** It is opened before the calls are timed, so that a bad path does not waste them. */
async function checkReportFile(file: string): Promise<void> {
  if (!/\.html?$/i.test(file)) throw new Error(`--html needs a file whose name ends in .html, and got "${file}".`);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, "", { flag: "a", mode: 0o600 });
}

export async function run(folder: string, names: string[], options: Options): Promise<void> {
  const { json, data, apply, html, model: models, latency: latencyMs, cutInPrice: cutInPriceMs, dryRun } = options;
  const agent = await loadAgent(folder);
  let store: Promise<Store> | undefined;
  const sources = await sourcesOf(names, () => (store ??= openStore(data, process.env, { create: false })));
  const show = progressBar();
  const onProgress: TuneOptions["onProgress"] = (step, done) => show(STEPS[step], done);
  const terminal = { paint, harmless };

  await withSpeech(async (speech) => {
    const given = { ...options, speech, models, latencyMs, cutInPriceMs, onProgress };
    const { plan, run } = await prepareTuning(agent, sources, given).finally(async () => (await store)?.close());
    if (dryRun && json) return printJson(plan);
    if (dryRun) return console.log(tunePlanText(plan, terminal));
    if (html) await checkReportFile(html);
    if (plan.recordings > 0) console.error(tunePlanText(plan, terminal));

    const report = await run();
    const { stored, timings, changes } = report;
    if (json) printJson(report);
    else console.log(`\n${tuneReportText(report, terminal)}\n`);
    const tell = json ? console.error : console.log;
    if (html) {
      await writeFile(html, tuneReportHtml(report));
      tell(`Wrote ${html}.`);
    }
    if (![stored, ...timings].some((timing) => timing?.blame))
      throw new Error('No turn got a spoken answer, so there is nothing to tune. "sealine replay" shows the calls.');
    if (changes.length > 0) tell(apply ? `Wrote ${await applyChanges(agent, changes)}.` : "Add --apply to make them.");
    else if (apply) tell("There is nothing to change in agent.md.");
  });
}
