import { existsSync } from "node:fs";
import { emotionOf, isWordless, Music, verdictOf } from "#perception";
import type { LabelledClip } from "../clips.ts";
import type { CallSide } from "../training/call-sides.ts";
import { foldsOf } from "../training/folds.ts";
import { fitMusic, musicScenes, SOUND_DATA, sourcesOf } from "../training/music-scenes.ts";
import { fitEmotion, fitVocal, isLongSpeechOnCall, type Summarised } from "../training/voice-heads.ts";
import type { Figure } from "./figure.ts";
import {
  countOf,
  emotionFigure,
  falseTokenFigure,
  minutesOf,
  shareOf,
  unmarkedFigure,
  vocalFigures,
} from "./sound-scores.ts";

const HOW = "cross-validated by speaker";
/** Steps of a texture are 256 ms apart. */
const STEPS_IN_3_S = 11;

export function voiceFigures(clips: Summarised[], vocal: LabelledClip[], sides: CallSide[]): Figure[] {
  const judged = foldsOf(clips, 4).flatMap(({ training, testing }) => {
    const [sounds, emotions] = [fitVocal(training), fitEmotion(training)];
    return testing.map((clip) => ({
      ...clip,
      verdict: verdictOf(sounds, clip.features),
      emotion: emotionOf(emotions, clip.features),
    }));
  });
  const plain = (...sets: string[]) => judged.filter((clip) => clip.plain && sets.includes(clip.set));
  const tokensOf = (audio: string) =>
    plain("vocal").flatMap(({ source, verdict }) => (source === audio && verdict.sound ? [verdict.sound.type] : []));
  const callers = plain("calls").filter(({ was }) => was === "caller");
  const minutes = minutesOf(sides.filter(({ role }) => role === "caller"));
  const turns = callers.filter(isLongSpeechOnCall);
  const blanked = (what: string, list: typeof judged): Figure => ({
    what: `${what} judged wordless, ${HOW}`,
    measured: shareOf(list, ({ verdict }) => isWordless(verdict)),
  });
  const isWords = ({ set, label, was }: Summarised) =>
    label === "speech" && (set !== "vocal" || was === "confirmation");
  return [
    ...vocalFigures(
      HOW,
      vocal.map(({ audio, label }) => ({ was: label, tokens: tokensOf(audio) })),
    ),
    falseTokenFigure(
      HOW,
      countOf(callers, ({ verdict }) => verdict.sound),
      minutes,
    ),
    blanked(
      "Laughs, coughs, sneezes, breaths and noises",
      plain("vocal", "events").filter(({ label }) => label && label !== "speech"),
    ),
    blanked(
      "Digits, spellings, confirmations and speech on calls",
      plain("digits", "spelling", "vocal", "calls").filter(isWords),
    ),
    blanked(
      "Short words joined to a laugh, a cough or a breath",
      judged.filter(({ was }) => was === "word and sound"),
    ),
    emotionFigure(
      HOW,
      plain("emotion").map(({ was, emotion }) => ({ was, tokens: emotion ? [emotion] : [] })),
    ),
    unmarkedFigure(
      `Callers' longer phrases with no emotion, ${HOW}`,
      countOf(turns, ({ emotion }) => !emotion),
      turns.length,
    ),
  ];
}

export async function musicFigures(corpus: string, sides: CallSide[]): Promise<Figure[]> {
  const how = "cross-validated by music package and speaker";
  if (!existsSync(SOUND_DATA))
    return [{ what: `Music, ${how}`, measured: "needs the music that train:sounds fetches" }];
  const sources = await sourcesOf(corpus, sides);
  const packages = sources.music.map(([track]) => track?.group ?? "");
  const heard = foldsOf(musicScenes(sources), packages.length, packages).flatMap(({ training, testing }) => {
    const head = fitMusic(training);
    return testing.map(({ kind, steps }) => {
      const music = new Music(head, () => {});
      const playing = steps.map((step) => {
        music.hear(step);
        return music.playing;
      });
      return { kind, soon: playing.slice(0, STEPS_IN_3_S).includes(true), ever: playing.includes(true) };
    });
  });
  return (["music", "music under speech", "speech", "sound"] as const).map((kind) => {
    const scenes = heard.filter((scene) => scene.kind === kind);
    return {
      what: `<music> in 5 s scenes of ${kind} on a random line, ${how}`,
      measured: `${shareOf(scenes, ({ soon }) => soon)} within 3 s, ${shareOf(scenes, ({ ever }) => ever)} at all`,
    };
  });
}
