import { join } from "node:path";
import { readClips } from "../clips.ts";
import { readCallSides } from "../training/call-sides.ts";
import { voiceClips } from "../training/voice-clips.ts";
import { summarised } from "../training/voice-heads.ts";
import type { Evaluate } from "./figure.ts";
import { musicFigures, voiceFigures } from "./sounds-held-out.ts";
import { lineFigures, streamedFigures } from "./sounds-shipped.ts";

export const evaluate: Evaluate = async (evaluation) => {
  const { corpus, progress } = evaluation;
  const sides = await readCallSides(join(corpus, "calls"));
  const clips = await summarised(await voiceClips(corpus, sides), progress);
  return [
    ...voiceFigures(clips, await readClips(join(corpus, "vocal")), sides),
    ...(await musicFigures(corpus, sides)),
    ...(await streamedFigures(evaluation, sides)),
    ...(await lineFigures(evaluation, sides)),
  ];
};
