import { loadAgent, openStore, type ReplayOptions, replay, type Store, sourcesOf } from "#runtime";
import { audioOut } from "../audio-out.ts";
import { type TestCase, writeJunit } from "../junit.ts";
import { comparisonOf, Totals, verdictOf } from "../replay-report.ts";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, progressBar, type Reporting } from "../terminal.ts";

interface Options extends Reporting, Pick<ReplayOptions, "pace" | "channel" | "farSide" | "live" | "listen"> {
  realtime?: boolean;
  yes: boolean;
  verbose?: boolean;
  check?: boolean;
  junit?: string;
  out?: string;
  data: string;
}

export async function run(folder: string, given: string[], options: Options): Promise<void> {
  const {
    json,
    pace,
    channel,
    farSide,
    live,
    listen,
    realtime: realTime,
    yes: supplyYes,
    check,
    junit,
    out,
    data,
  } = options;
  const totals = new Totals();
  const agent = await loadAgent(folder);
  let store: Promise<Store> | undefined;
  const sources = await sourcesOf(given, () => (store ??= openStore(data, process.env, { create: false })));
  const save = await audioOut(
    out,
    sources.map((source) => (typeof source === "string" ? source : source.id)),
  );
  const verbose = options.verbose || sources.length === 1;
  const bar = progressBar();
  const onProgress = (done: number) => bar("Replaying", done);
  const cases: TestCase[] = [];
  const notes = new Set<string>();

  await withSpeech(async (speech) => {
    const settings = {
      speech,
      pace,
      channel,
      farSide,
      live,
      listen,
      realTime,
      supplyYes,
      transcribe: verbose,
      onProgress,
    };
    for await (const result of replay(agent, sources, settings)) {
      bar.clear();
      if ("error" in result) {
        totals.counts.errors++;
        cases.push({ name: result.source, error: result.error });
        if (json) printJson(result);
        else console.error(paint("red", harmless(result.error)));
        continue;
      }
      const { recording, ...summary } = result;
      const { source, failures } = result;
      await save(source, recording);
      totals.add(result);
      cases.push({ name: source, failures, output: [...comparisonOf(result, false), ...result.notes] });
      for (const note of result.notes) notes.add(note);
      if (json) printJson({ passed: failures.length === 0, ...summary });
      else console.log([...(verbose ? [...comparisonOf(result), ""] : []), ...verdictOf(result)].join("\n"));
    }
  });
  await (await store)?.close();

  if (json) printJson({ totals });
  else
    for (const line of [...[...notes].map((note) => paint("gray", harmless(note))), ...totals.lines()])
      console.log(line);
  if (junit) await writeJunit(junit, `sealine replay ${agent.name}`, cases);
  if (cases.some(({ error, failures }) => error || (check && failures?.length))) process.exitCode = 1;
}
