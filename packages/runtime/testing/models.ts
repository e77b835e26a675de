import { modelsDirOf } from "../environment.ts";
import { sharedSpeech } from "../replay/shared-speech.ts";
import { EmbeddedSpeech, type Speech } from "../speech.ts";

let speech: Speech | undefined;

/** The models that all tests of a process share. Idle workers do not keep it alive, and end with it. */
export function testSpeech(): Speech {
  speech ??= sharedSpeech(new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) }));
  return speech;
}
