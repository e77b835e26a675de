import { open } from "node:fs/promises";
import { attemptsAt, loadAgent, loadScenarios, type SimulationResult, Store, simulate } from "#runtime";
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
  attempts: number;
  rollouts?: string;
}

function report({ name, failures, notes, delaysMs }: SimulationResult, realtime: boolean | undefined): void {
  for (const note of notes) console.log(paint("yellow", harmless(note)));
  for (const failure of failures) console.log(paint("red", harmless(failure)));
  const timing =
    realtime && delaysMs.length > 0 ? paint("gray", ` Answers began after ${delaysMs.join(", ")} ms.`) : "";
  console.log(`${failures.length === 0 ? paint("green", "✓ Passed:") : paint("red", "✗ Failed:")} ${name}.${timing}\n`);
}

export async function run(folder: string, names: string[], options: Options): Promise<void> {
  const { json, realtime, out, data, junit, attempts } = options;
  if (attempts < 1) throw new Error("--attempts must be at least 1.");
  const agent = await loadAgent(folder);
  const scenarios = await loadScenarios(agent.folder, names);
  const save = await audioOut(
    out,
    scenarios.map(({ file }) => file),
  );
  const store = data ? await Store.open(data) : undefined;
  const rollouts = options.rollouts ? await open(options.rollouts, "w") : undefined;

  const cases: TestCase[] = [];
  await withSpeech(async (speech) => {
    for (const [index, scenario] of scenarios.entries()) {
      const beganMs = performance.now();
      const attemptWith = (feedback: string | undefined) => {
        if (!json)
          console.log(paint("bold", `${harmless(scenario.name)} (${scenario.file})${feedback ? ", again" : ""}`));
        const onEvent = json ? undefined : transcriptPrinter();
        return simulate(agent.folder, scenario, { speech, realTime: realtime, store, onEvent, feedback });
      };
      for await (const { result, attempt, rollout } of attemptsAt(scenario, attempts, attemptWith)) {
        const { recording, ...summary } = result;
        const { name, file, failures, notes } = result;
        await save(file, recording);
        if (rollout) await rollouts?.appendFile(`${JSON.stringify(rollout)}\n`);
        cases[index] = { name, file, failures, output: notes, seconds: (performance.now() - beganMs) / 1000 };
        if (json) printJson({ passed: failures.length === 0, attempt, ...summary });
        else report(result, realtime);
      }
    }
  });
  await rollouts?.close();
  await store?.close();
  if (junit) await writeJunit(junit, `sealine simulate ${agent.name}`, cases);
  const passed = cases.filter(({ failures }) => !failures?.length).length;
  if (!json) console.log(`${passed} of ${scenarios.length} passed.`);
  if (passed < scenarios.length) process.exitCode = 1;
}
