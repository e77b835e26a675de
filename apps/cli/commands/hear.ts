import { causeOf, field, tokenOf } from "#core";
import { EXPECTED_KINDS, suggestion } from "#language";
import type { Heard } from "#runtime";
import { readChannel } from "#runtime/audio-file";
import { hear } from "#runtime/hear";
import { withSpeech } from "../speech.ts";
import { paint, printJson, type Reporting, timeOf } from "../terminal.ts";

interface Options extends Reporting {
  channel: number;
  expect: string;
  vocabulary?: string[];
}

/** A pause is a partial result here, and the steps between events are left out. */
function jsonOf(event: Heard): object | undefined {
  if (event.type === "speak_resume" || event.type === "background_end") return undefined;
  return event.type === "speak_pause" ? { type: "partial", text: event.text, atMs: event.atMs } : event;
}

function lineOf(event: Heard): string | undefined {
  switch (event.type) {
    case "speak_start":
    case "partial":
    case "speak_pause":
    case "speak_resume":
      return undefined;
    case "speak_end": {
      const sure = event.confidence === undefined ? "" : ` (${Math.round(100 * event.confidence)}% sure)`;
      const value = event.value === undefined ? "" : paint("cyan", `  = ${event.value}${sure}`);
      return event.text ? event.text + value : undefined;
    }
    case "key_tone":
      return paint("yellow", `<key:${event.key}>`);
    default:
      return paint("yellow", `<${tokenOf(event)}>`);
  }
}

export async function run(files: string[], { json, channel, expect, vocabulary = [] }: Options): Promise<void> {
  const kind = EXPECTED_KINDS.find((known) => known === expect);
  if (!kind) throw new Error(`--expect cannot be "${expect}". ${suggestion(expect, EXPECTED_KINDS)}`);
  const problem = field.vocabulary.safeParse(vocabulary.filter((term) => term.trim())).error?.issues[0];
  if (problem) throw new Error(problem.message);

  await withSpeech(async (speech) => {
    for (const file of files) {
      // One bad file does not cost the others their turn.
      const recording = await readChannel(file, channel).catch((error) => console.error(causeOf(error)));
      if (!recording) {
        process.exitCode = 1;
        continue;
      }
      if (!json) console.log(paint("bold", file));
      let lines = 0;
      for await (const event of hear(speech, recording, { expected: { kind }, vocabulary })) {
        const [fields, line] = json ? [jsonOf(event)] : [undefined, lineOf(event)];
        if (fields) printJson({ file, ...fields });
        if (line) console.log(`${paint("gray", timeOf(event.atMs))}  ${line}`);
        if (line) lines++;
      }
      if (!json && lines === 0) console.log("Nothing was heard.");
    }
  });
}
