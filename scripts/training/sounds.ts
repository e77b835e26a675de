import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { causeOf } from "#core";
import { readCallSides } from "./call-sides.ts";
import { fitMusic, musicScenes, SOUND_DATA, sourcesOf } from "./music-scenes.ts";
import { save } from "./save.ts";
import { voiceClips } from "./voice-clips.ts";
import { fitEmotion, fitVocal, summarised } from "./voice-heads.ts";

const command = new Command("npm run train:sounds --")
  .description("Trains the heads for music, vocal sounds and emotion, and writes them to models/. See docs/sounds.md.")
  .argument("<corpus>", "a folder that holds calls/, spelling/, digits/, vad/, vocal/, events/ and emotion/")
  .showHelpAfterError()
  .parse();
const corpus = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");

try {
  const sides = await readCallSides(join(corpus, "calls"));
  if (!existsSync(SOUND_DATA)) {
    console.log(`Fetching music and prompts from Debian's packages into ${SOUND_DATA}.`);
    execFileSync("scripts/training/sound-data.sh", [SOUND_DATA], { stdio: "inherit" });
  }
  console.log("Mixing music, speech and noise.");
  await save("music", fitMusic(musicScenes(await sourcesOf(corpus, sides))));

  const clips = await summarised(await voiceClips(corpus, sides), (done, total) => {
    if (done % 500 === 0) console.log(`Encoded ${done} of ${total} clips.`);
  });
  await save("vocal-sounds", fitVocal(clips));
  await save("emotion", fitEmotion(clips));
} catch (error) {
  console.error(`Cannot train: ${causeOf(error)}`);
  process.exitCode = 1;
}
