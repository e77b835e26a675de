import { country, readNumber } from "#agent";
import type { ErasureView, Retention } from "#runtime";
import { openDesk } from "#runtime/desk";
import { retentionOf } from "#runtime/environment";
import { harmless, printJson, progressBar, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  data: string;
  dryRun?: boolean;
}

const NOUNS = { calls: "call", recordings: "recording", tasks: "task", results: "undelivered result" };

function report(erased: ErasureView, { json, dryRun }: Options, otherwise: string): void {
  const parts = (Object.keys(NOUNS) as (keyof ErasureView)[])
    .filter((kind) => erased[kind] > 0)
    .map((kind) => `${erased[kind]} ${NOUNS[kind]}${erased[kind] === 1 ? "" : "s"}`);
  const sentence = `${dryRun ? "This would delete" : "Deleted"} ${new Intl.ListFormat("en-GB").format(parts)}.`;
  if (json) printJson({ ...erased, dryRun: dryRun === true });
  else console.log(parts.length > 0 ? sentence : otherwise);
}

const open = ({ data }: Options) => openDesk({ agents: [], dataDir: data, env: process.env, create: false });

export async function forget(written: string, options: Options & { country?: string }): Promise<void> {
  const home = country.optional().safeParse(options.country);
  if (!home.success) throw new Error(`--country: ${home.error.issues[0]?.message}`);
  const { store, eraser, close } = await open(options);
  try {
    if (await store.call(written)) return report(await eraser.forgetCall(written, options), options, "It is gone.");
    const number = readNumber(written, home.data);
    if (typeof number === "string") throw new Error(harmless(`${number} Or give --country, or the id of a call.`));
    report(await eraser.forgetPerson(number, options), options, `No call or task has the number ${number.number}.`);
  } finally {
    await close();
  }
}

export async function prune(options: Options & Retention): Promise<void> {
  // An age that is typed is the whole request, so that nothing goes that was not asked for.
  const { audioDays, callDays } = options.audioDays || options.callDays ? options : retentionOf(process.env);
  if (!audioDays && !callDays) throw new Error("Say how long to keep things, with --audio-days, --call-days or both.");
  const { eraser, close } = await open(options);
  const bar = progressBar();
  const erasing = { dryRun: options.dryRun, onProgress: (done: number) => bar("Deleting", done) };
  report(await eraser.prune({ audioDays, callDays }, erasing).finally(close), options, "Nothing is that old.");
}
