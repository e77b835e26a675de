import { resolve } from "node:path";
import { Command, Option } from "commander";
import { causeOf } from "#core";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import type { Evaluate, Figure } from "./figure.ts";

/** Each is a module beside this one that exports `evaluate`. */
const PARTS = ["words", "values", "dictation", "turn-ends", "overlap", "echo", "sounds"];

const command = new Command("npm run eval --")
  .description("Scores perception on recordings. docs/performance.md gives their format and the methods.")
  .argument("<corpus>", "a folder that holds calls/, spelling/, digits/, vocal/, events/ and emotion/")
  .addOption(new Option("--only <parts...>", "score only these").choices(PARTS))
  .option("--show", "print what was heard in each recording")
  .option("--json", "print one figure a line, as JSON")
  .showHelpAfterError()
  .parse();
const { only = PARTS, show, json } = command.opts<{ only?: string[]; show?: true; json?: true }>();
const corpus = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");

function lineOf({ what, measured, target, met }: Figure): string {
  return `${what}: ${measured}${target ? `. Target ${target}: ${met ? "met" : "MISSED"}` : ""}`;
}

const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
for (const part of only) {
  let tenths = 0;
  const progress = (done: number, total: number) => {
    if (Math.floor((10 * done) / total) === tenths) return;
    tenths = Math.floor((10 * done) / total);
    console.error(`  ${part}: ${done} of ${total}`);
  };
  try {
    const { evaluate }: { evaluate: Evaluate } = await import(`./${part}.js`);
    const figures = await evaluate({ corpus, speech, progress, show: (line) => show && console.error(line) });
    for (const figure of figures) console.log(json ? JSON.stringify(figure) : lineOf(figure));
  } catch (error) {
    console.error(`Cannot score ${part}: ${causeOf(error)}`);
    process.exitCode = 1;
  }
}
await speech.close();
