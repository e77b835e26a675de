import { loadAgent, type ReplayOptions, recordingsIn, replay } from "#runtime";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, progressBar, type Reporting, timeOf } from "../terminal.ts";

interface Options extends Reporting, Pick<ReplayOptions, "pace" | "channel"> {
  realtime?: boolean;
  yes: boolean;
  verbose?: boolean;
}

export async function run(folder: string, given: string[], options: Options): Promise<void> {
  const { json, pace, channel, realtime: realTime, yes: supplyYes, verbose } = options;
  const agent = await loadAgent(folder);
  const sources = await recordingsIn(given);
  const show = progressBar();
  const onProgress = (done: number) => show("Replaying", done);
  const counts = { errands: 0, completed: 0, helped: 0 };
  await withSpeech(async (speech) => {
    for await (const result of replay(agent, sources, { speech, pace, channel, realTime, supplyYes, onProgress })) {
      if ("error" in result) {
        console.error(result.error);
        process.exitCode = 1;
        continue;
      }
      const { recording: _, ...summary } = result;
      const isCompleted = result.task?.problems.length === 0;
      counts.errands += Number(result.task !== undefined);
      counts.completed += Number(isCompleted);
      counts.helped += Number(isCompleted && result.suppliedYeses > 0);
      if (json) {
        printJson(summary);
        continue;
      }
      const mark = result.failures.length === 0 ? paint("green", "✓") : paint("red", "✗");
      console.log(`${mark} ${harmless([result.source, ...result.failures].join("  "))}`);
      for (const { atMs, who, text, supplied } of verbose || sources.length === 1 ? result.replay.lines : [])
        console.log(`  ${timeOf(atMs)}  ${who.padEnd(6)}  ${harmless(text)}${supplied ? " [supplied]" : ""}`);
    }
  });
  if (!json && counts.errands > 0)
    console.log(
      `${counts.completed} of ${counts.errands} errands completed; ${counts.helped} of those needed a yes that the recording does not have.`,
    );
}
