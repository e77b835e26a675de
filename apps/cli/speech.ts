import { modelsDirOf } from "#runtime/environment";
import { EmbeddedSpeech } from "#runtime/speech";
import { downloadBar } from "./download-bar.ts";

export async function withSpeech(work: (speech: EmbeddedSpeech) => Promise<void>): Promise<void> {
  const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env), onProgress: downloadBar() });
  try {
    await work(speech);
  } finally {
    await speech.close();
  }
}
