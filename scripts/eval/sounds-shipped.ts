import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { concat } from "#audio";
import { LINE_RATE_HZ } from "#core";
import { LineSounds } from "#perception";
import { type Heard, hear, readChannel } from "#runtime";
import { readClips } from "../clips.ts";
import { atLoudness, mixed, throughMulaw, windowsOf } from "../training/augment.ts";
import type { CallSide } from "../training/call-sides.ts";
import type { Evaluation, Figure } from "./figure.ts";
import {
  countOf,
  emotionFigure,
  falseTokenFigure,
  minutesOf,
  shareOf,
  unmarkedFigure,
  VOCAL_TOKENS,
  vocalFigures,
} from "./sound-scores.ts";

/** The shipped weights have seen the corpus that they were trained on, so only other recordings test them fairly. */
const HOW = "shipped weights, streamed";
const ASTERISK = { music: "/usr/share/asterisk/moh", prompts: "/usr/share/asterisk/sounds/en" };
/** The prompts that are not speech. */
const SOUND_EFFECTS = /beep|2tone|monkeys|confbridge-(join|leave)\./;
/** Each recording has its own clock, and voice activity costs less in a batch. */
const AT_ONCE = 32;
const HOLD_SAMPLES = 5 * LINE_RATE_HZ;

type Recording = { audio: string; label: string; samples: Float32Array };

async function readFolder(folder: string): Promise<Recording[]> {
  const names = existsSync(folder) ? (await readdir(folder)).filter((name) => name.endsWith(".wav")).sort() : [];
  return Promise.all(
    names.map(async (audio) => ({ audio, label: "", samples: await readChannel(join(folder, audio), 0) })),
  );
}

async function stream(
  { speech, show, progress }: Evaluation,
  recordings: Recording[],
  kind: "open" | "yes_no" = "open",
) {
  const one = async ({ audio, label, samples }: Recording) => {
    const events: Heard[] = [];
    for await (const event of hear(speech, samples, { expected: { kind } })) events.push(event);
    const turns = events.flatMap((event) => (event.type === "speak_end" && event.text ? [event.text] : []));
    const tokens = events.map(({ type }) => type).filter((type) => VOCAL_TOKENS.includes(type));
    const emotions = events.flatMap((event) => (event.type === "emotion" ? [event.label] : []));
    show(`${audio}: ${[...tokens, ...emotions].map((token) => `<${token}> `).join("")}${turns.join(" | ")}`);
    return { was: label, events, turns, tokens, emotions };
  };
  const all = [];
  while (all.length < recordings.length) {
    all.push(...(await Promise.all(recordings.slice(all.length, all.length + AT_ONCE).map(one))));
    progress(all.length, recordings.length);
  }
  return all;
}

export async function streamedFigures(evaluation: Evaluation, sides: CallSide[]): Promise<Figure[]> {
  const read = (set: string) => readClips(join(evaluation.corpus, set));
  const callers = sides.filter(({ role }) => role === "caller").map((side) => ({ ...side, label: "" }));
  const sneezes = (await read("events")).filter(({ label }) => label === "sneeze");
  const sounds = await stream(evaluation, [...(await read("vocal")), ...sneezes], "yes_no");
  const acted = await stream(evaluation, await read("emotion"));
  const calls = await stream(evaluation, callers);

  let isMarked = false;
  const marks: boolean[] = [];
  for (const event of calls.flatMap(({ events }) => events)) {
    if (event.type === "speak_start" || event.type === "emotion") isMarked = event.type === "emotion";
    if (event.type === "speak_end" && event.text) marks.push(isMarked);
  }
  const noises = countOf(calls, ({ events }) => events.some(({ type }) => type === "noise"));
  const withWords = (...labels: string[]) => ({
    what: `Recordings of ${labels.join(", ")} that gave words after a yes-or-no question, ${HOW}`,
    measured: shareOf(
      sounds.filter(({ was }) => labels.includes(was)),
      ({ turns }) => turns.length > 0,
    ),
  });
  return [
    ...vocalFigures(
      HOW,
      sounds.filter(({ was }) => was !== "sneeze"),
    ),
    falseTokenFigure(HOW, calls.flatMap(({ tokens }) => tokens).length, minutesOf(callers)),
    withWords("laugh", "sigh", "cough", "throat_clear", "breath", "gasp", "sneeze"),
    withWords("confirmation"),
    emotionFigure(
      HOW,
      acted.map(({ was, emotions }) => ({ was, tokens: emotions })),
    ),
    unmarkedFigure(
      `Callers' turns with no emotion, ${HOW}`,
      countOf(marks, (marked) => !marked),
      marks.length,
    ),
    { what: `Callers with <noise>, ${HOW}`, measured: `${noises} of ${calls.length}` },
  ];
}

/** Keys, beeps and music do not depend on the speech models, so they are scored without them. */
function onLine(samples: Float32Array): { type: string; atSamples: number }[] {
  const events: { type: string; atSamples: number }[] = [];
  let atSamples = 0;
  const line = new LineSounds(({ type }) => events.push({ type, atSamples }));
  for (const window of windowsOf(throughMulaw(samples))) {
    atSamples += window.length;
    line.withoutTones(window);
  }
  return events;
}

export async function lineFigures(evaluation: Evaluation, sides: CallSide[]): Promise<Figure[]> {
  const read = (set: string) => readClips(join(evaluation.corpus, set));
  const prompts = (await readFolder(ASTERISK.prompts)).filter(({ audio }) => !SOUND_EFFECTS.test(audio));
  const speech = [
    ...sides,
    ...prompts,
    ...(await read("vad")),
    ...(await read("spelling")),
    ...(await read("emotion")),
  ];
  const onSpeech = speech.flatMap(({ samples }) => onLine(samples));
  const figures: Figure[] = ["music", "beep", "key_tone"].map((type) => {
    const count = countOf(onSpeech, (event) => event.type === type);
    const measured = `${count} in ${minutesOf(speech).toFixed(0)} minutes`;
    return { what: `<${type}> on speech alone, ${HOW}`, measured, target: "never", met: count === 0 };
  });

  const announcements = concat(
    prompts.filter(({ samples }) => samples.length > 2 * LINE_RATE_HZ).map(({ samples }) => samples),
  );
  const holds = (await readFolder(ASTERISK.music))
    .flatMap(({ samples }) =>
      [0, 20, 40, 60, 80, 100, 120, 140].map((second) =>
        samples.subarray(second * LINE_RATE_HZ).subarray(0, HOLD_SAMPLES),
      ),
    )
    .filter((hold) => hold.length === HOLD_SAMPLES);
  for (const belowDb of holds.length > 0 && prompts.length > 0 ? [undefined, 10, 15] : []) {
    const starts = holds.map((hold, index) => {
      const words = announcements.subarray(index * HOLD_SAMPLES).subarray(0, HOLD_SAMPLES);
      return onLine(belowDb ? mixed(words, hold, belowDb) : hold).find(({ type }) => type === "music")?.atSamples;
    });
    const isSoon = (start?: number) => start !== undefined && start <= 3 * LINE_RATE_HZ;
    figures.push({
      what: `<music> within 3 s in Asterisk's hold music${belowDb ? ` ${belowDb} dB under announcements` : ""}, ${HOW}`,
      measured: `${shareOf(starts, isSoon)}; within 5 s ${shareOf(starts, Boolean)}`,
      target: "all",
      met: starts.every(isSoon),
    });
  }

  const steady = (await read("events")).filter(({ label }) => ["rain", "helicopter", "chainsaw"].includes(label));
  const noisy = await stream(
    evaluation,
    steady.map((clip) => ({ ...clip, samples: atLoudness(clip.samples, -28) })),
  );
  const measured = shareOf(noisy, ({ events }) => events.some(({ type }) => type === "noise"));
  return [...figures, { what: `<noise> in 5 s of rain, a helicopter or a chainsaw at -28 dB, ${HOW}`, measured }];
}
