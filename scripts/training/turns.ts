import { join, resolve } from "node:path";
import { Command } from "commander";
import type { Recognizer } from "#core";
import type { TurnModel } from "#perception";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { readClips } from "../clips.ts";
import { save } from "./save.ts";
import { fitPause, fitVoice } from "./turns-fit.ts";
import { callerTurns, mapTurns, NOT_KNOWN, pausesOf, type SpokenTurn } from "./turns-pauses.ts";

/** The voice's head reads no words, so its clips are spared the recogniser. */
const anyWord: Recognizer = {
  open: (emit) => ({
    settle: () => emit({ text: "word", confidence: 1, settled: true }),
    hear() {},
    steer() {},
    reset() {},
    close() {},
  }),
};

const command = new Command("npm run train:turns --")
  .description("Trains the end-of-turn model, and writes models/turns.json.")
  .argument("<corpus>", "a folder that holds calls/ and spelling/")
  .showHelpAfterError()
  .parse();
const corpus = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");

const [{ known, unknown }, clips] = await Promise.all([
  callerTurns(join(corpus, "calls")),
  readClips(join(corpus, "spelling")),
]).catch((error: Error) => command.error(`Cannot read the corpus: ${error.message}`));
const calls = [...known, ...unknown];
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
let heard = 0;
const listenTo = (turns: SpokenTurn[], recognizer?: Recognizer) =>
  mapTurns(
    turns,
    (turn) => pausesOf(speech, turn, recognizer),
    () => ++heard % 50 === 0 && console.error(`  ${heard} of ${calls.length + clips.length} recordings`),
  );
const dictated = clips.map((clip) => ({ ...clip, expected: NOT_KNOWN }));
const voice = fitVoice(await listenTo(dictated, anyWord));
const model: TurnModel = { voice, pause: fitPause(await listenTo(calls), voice) };
await speech.close();
await save("turns", model);
