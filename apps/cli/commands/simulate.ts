import { loadAgent, loadScenarios, type SimulationResult, Store, simulate } from "#runtime";
import { audioOut } from "../audio-out.ts";
import { type TestCase, writeJunit } from "../junit.ts";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, type Reporting } from "../terminal.ts";
import { transcriptPrinter } from "../transcript.ts";

interface Options extends Reporting {
  realtime?: boolean;
  out?: string;
  data?: string;
  junit?: string;
}

function report({ name, failures, notes, delaysMs }: SimulationResult, realtime: boolean | undefined): void {
  for (const note of notes) console.log(paint("yellow", harmless(note)));
  for (const failure of failures) console.log(paint("red", harmless(failure)));
  const timing =
    realtime && delaysMs.length > 0 ? paint("gray", ` Answers began after ${delaysMs.join(", ")} ms.`) : "";
  console.log(`${failures.length === 0 ? paint("green", "✓ Passed:") : paint("red", "✗ Failed:")} ${name}.${timing}\n`);
}

export async function run(folder: string, names: string[], options: Options): Promise<void> {
  const { json, realtime, out, data, junit } = options;
  const agent = await loadAgent(folder);
  const scenarios = await loadScenarios(agent.folder, names);
  const save = await audioOut(
    out,
    scenarios.map(({ file }) => file),
  );
  const store = data ? await Store.open(data) : undefined;

  const cases: TestCase[] = [];
  await withSpeech(async (speech) => {
    for (const scenario of scenarios) {
      if (!json) console.log(paint("bold", `${scenario.name} (${scenario.file})`));
      const onEvent = json ? undefined : transcriptPrinter();
      const beganMs = performance.now();
      const result = await simulate(agent.folder, scenario, { speech, realTime: realtime, store, onEvent });
      const { recording, ...summary } = result;
      const { name, file, failures, notes } = result;
      await save(file, recording);
      cases.push({ name, file, failures, output: notes, seconds: (performance.now() - beganMs) / 1000 });
      if (json) printJson({ passed: result.failures.length === 0, ...summary });
      else report(result, realtime);
    }
  });
  await store?.close();
  if (junit) await writeJunit(junit, `sealine simulate ${agent.name}`, cases);
  const passed = cases.filter(({ failures }) => !failures?.length).length;
  if (!json) console.log(`${passed} of ${scenarios.length} passed.`);
  if (passed < scenarios.length) process.exitCode = 1;
}
