import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { realClock } from "#core";
import { type Speech, say } from "#runtime";
import { FRAME_SAMPLES, framesOf, speechSpan } from "#simulator";

/** Text with a digit is never cached, so each answer needs the voice. */
export const ANSWER = "We open at 9.";

/** An agent that records, and whose every turn passes through each kind of worker before it reaches the model. */
export async function writeAgent(folder: string, name: string, settings = ""): Promise<string> {
  const files = {
    "agent.md": `---\nname: ${name}\ngreeting: Hello.\nrecording: { notice: Recorded. }\n${settings}\n---\nYou are ${name}.`,
    "knowledge/hours.md": "# Hours\n\nThe shop opens at nine.",
    "skills/fire/SKILL.md":
      "---\nname: fire\ndescription: A fire.\nexamples: [The building is on fire]\nsteps:\n  - say: Please get out.\n---",
  };
  for (const [file, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name, file)), { recursive: true });
    await writeFile(join(folder, name, file), text);
  }
  return join(folder, name);
}

/** A caller's words, which end with their last frame of speech. */
export async function spoken(speech: Speech, text: string): Promise<Float32Array> {
  const { samples } = await say(await speech.voice(realClock(), "john"), text);
  return samples.subarray(0, (speechSpan(framesOf(samples)).last + 1) * FRAME_SAMPLES);
}
