import { join } from "node:path";
import { concat } from "#audio";
import { SAMPLES_PER_MS } from "#core";
import { spokenDigits } from "#language";
import { transcribe } from "#runtime";
import { seeded } from "#simulator";
import { readClips } from "../clips.ts";
import { type Evaluate, share } from "./figure.ts";

const NUMBERS = 40;
const EXPECTED = { kind: "digits", length: 10 } as const;
const PAUSE_MS = { least: 600, most: 1300 };

/** Phone numbers said one digit at a time, each put together from one speaker's clips. */
export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const clips = await readClips(join(corpus, "digits"));
  const speakers = [...new Set(clips.map(({ speaker }) => speaker))];
  const random = seeded(1);
  const pause = () => Math.round((PAUSE_MS.least + random() * (PAUSE_MS.most - PAUSE_MS.least)) * SAMPLES_PER_MS);
  let right = 0;
  for (let done = 0; done < NUMBERS; progress(++done, NUMBERS)) {
    const own = clips.filter(({ speaker }) => speaker === speakers[done % speakers.length]);
    const digits = Array.from({ length: EXPECTED.length }).flatMap(() => own[Math.floor(random() * own.length)] ?? []);
    const audio = concat(digits.flatMap(({ samples }) => [samples, new Float32Array(pause())]));
    const said = digits.map(({ text }) => spokenDigits(text)).join("");
    const heard = await transcribe(speech, audio, { expected: EXPECTED });
    if (spokenDigits(heard) === said) right++;
    else show(`said: ${said}; heard: ${heard}`);
  }
  return [{ what: "Ten digits with a pause after each, wholly right", measured: share(right, NUMBERS) }];
};
