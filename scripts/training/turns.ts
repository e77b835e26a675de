import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Command } from "commander";
import type { TurnModel } from "#perception";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { readClips } from "../clips.ts";
import { fitPause, fitVoice } from "./turns-fit.ts";
import { callerTurns, mapTurns, NOT_KNOWN, pausesOf, type SpokenTurn } from "./turns-pauses.ts";

const OUTPUT = new URL("../../../models/turns.json", import.meta.url);

const command = new Command("npm run train:turns --")
  .description("Trains the end-of-turn model, and writes models/turns.json.")
  .argument("<corpus>", "a folder that holds calls/ and spelling/")
  .showHelpAfterError()
  .parse();
const corpus = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");

const [calls, clips] = await Promise.all([
  callerTurns(join(corpus, "calls")),
  readClips(join(corpus, "spelling")),
]).catch((error: Error) => command.error(`Cannot read the corpus: ${error.message}`));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
let heard = 0;
const listenTo = (turns: SpokenTurn[]) =>
  mapTurns(
    turns,
    (turn) => pausesOf(speech, turn),
    () => ++heard % 50 === 0 && console.error(`  ${heard} of ${calls.length + clips.length} recordings`),
  );
const voice = fitVoice(await listenTo(clips.map((clip) => ({ ...clip, expected: NOT_KNOWN }))));
const model: TurnModel = { voice, pause: fitPause(await listenTo(calls), voice) };
await speech.close();
await writeFile(OUTPUT, `${JSON.stringify(model)}\n`);
console.log("Wrote models/turns.json. Build again to use it.");
