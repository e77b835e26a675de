import { writeWav } from "#audio";
import { LINE_RATE_HZ, realClock, SAMPLES_PER_MS } from "#core";
import { say } from "#runtime/say";
import { withSpeech } from "../speech.ts";
import { printJson, progressBar, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  out: string;
  voice?: string;
}

/** Text of this length takes more than a second or two to speak. */
const LONG_CHARACTERS = 500;

export async function run(text: string, { json, out, voice }: Options): Promise<void> {
  await withSpeech(async (speech) => {
    const show = text.length > LONG_CHARACTERS ? progressBar() : undefined;
    const { samples, words } = await say(await speech.voice(realClock(), voice), text, (done) =>
      show?.("Speaking", done),
    );
    if (samples.length === 0) throw new Error("The text has no words to say.");
    await writeWav(out, [samples], LINE_RATE_HZ);
    const durationMs = Math.round(samples.length / SAMPLES_PER_MS);
    if (json) printJson({ file: out, durationMs, words });
    else console.log(`Wrote ${(durationMs / 1000).toFixed(1)} s of speech to ${out}`);
  });
}
