import { causeOf } from "#core";
import { EXPECTED_KINDS, suggestion } from "#language";
import { hear, readChannel } from "#runtime";
import { withSpeech } from "../speech.ts";
import { paint, printJson, type Reporting, timeOf } from "../terminal.ts";

interface Options extends Reporting {
  channel: number;
  expect: string;
}

export async function run(files: string[], { json, channel, expect }: Options): Promise<void> {
  const kind = EXPECTED_KINDS.find((known) => known === expect);
  if (!kind) throw new Error(`--expect cannot be "${expect}". ${suggestion(expect, EXPECTED_KINDS)}`);

  await withSpeech(async (speech) => {
    for (const file of files) {
      // One bad file does not cost the others their turn.
      const recording = await readChannel(file, channel).catch((error) => console.error(causeOf(error)));
      if (!recording) {
        process.exitCode = 1;
        continue;
      }
      if (!json) console.log(paint("bold", file));
      for await (const event of hear(speech, recording, { expected: { kind } })) {
        if (event.type === "speak_resume") continue;
        const type = event.type === "speak_pause" ? "partial" : event.type;
        if (json) printJson({ file, ...event, type, waitMs: undefined });
        else if (event.type === "speak_end")
          console.log(`${paint("gray", timeOf(event.atMs))}  ${event.text || "(no words)"}`);
      }
    }
  });
}
