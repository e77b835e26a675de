import { z } from "zod";
import { Resampler } from "#audio";
import { type Context, LINE_RATE_HZ } from "#core";
import { socketUrl } from "../speech/socket-pool.ts";
import { type RecognitionService, termsOf } from "./service.ts";

/** Every model takes 16-bit samples at this rate. Not every one is known to take mu-law. */
const PCM_RATE_HZ = 24_000;
const TRANSCRIPTION = "conversation.item.input_audio_transcription";

const event = z.object({
  type: z.string(),
  item_id: z.string().default(""),
  delta: z.string().default(""),
  transcript: z.string().default(""),
  error: z.object({ message: z.string() }).nullish(),
});

const ANSWERS: Partial<Record<Context["expected"]["kind"], string>> = {
  yes_no: "yes or no",
  digits: "a string of digits",
  spelling: "letters, one by one",
  name: "a name",
  address: "an address",
  date: "a date",
  time: "a time of day",
  money: "an amount of money",
  number: "a number",
};

function promptFor({ expected }: Context): string {
  const answer = ANSWERS[expected.kind];
  return `One side of a phone call. Numbers are written in figures.${answer ? ` The speaker was asked for ${answer}.` : ""}`;
}

function pcmOf(samples: Float32Array): string {
  const bytes = Buffer.alloc(2 * samples.length);
  for (const [i, sample] of samples.entries()) bytes.writeInt16LE(32767 * Math.max(-1, Math.min(1, sample)), 2 * i);
  return bytes.toString("base64");
}

export const openAiRealtime: RecognitionService = {
  name: "OpenAI transcription",
  start({ url, model, language }, context, channel) {
    const resampler = new Resampler(LINE_RATE_HZ, PCM_RATE_HZ);
    /** Committed items that await their transcript. One that is not committed yet is the next phrase. */
    const phrases = new Map<string, number>();
    const drafts = new Map<string, string>();
    let committed = 0;
    let isConfigured = false;
    let settings = "";

    function steer(now: Context): void {
      const transcription = { model, prompt: promptFor(now), keywords: termsOf(now), languages: [language] };
      if (JSON.stringify(transcription) === settings) return;
      settings = JSON.stringify(transcription);
      const input = { format: { type: "audio/pcm", rate: PCM_RATE_HZ }, transcription, turn_detection: null };
      channel.send({ type: "session.update", session: { type: "transcription", audio: { input } } });
    }

    steer(context);
    return {
      url: socketUrl(url, "/realtime", { intent: "transcription" }),
      scheme: "Bearer",
      audio: (samples) => channel.send({ type: "input_audio_buffer.append", audio: pcmOf(resampler.push(samples)) }),
      flush: () => channel.send({ type: "input_audio_buffer.commit" }),
      steer,
      receive(data) {
        const { type, item_id: item, delta, transcript, error } = event.parse(data);
        // Once the settings have been taken, an `error` refuses one message and the session goes on.
        if (type === `${TRANSCRIPTION}.failed` || (type === "error" && !isConfigured))
          throw new Error(error?.message ?? "it gave no cause");
        const phrase = phrases.get(item) ?? committed;
        if (type === "session.updated") isConfigured = true;
        else if (type === "input_audio_buffer.committed") phrases.set(item, committed++);
        else if (type === `${TRANSCRIPTION}.delta`) {
          const text = (drafts.get(item) ?? "") + delta;
          drafts.set(item, text);
          channel.words({ phrase, text, isFinal: false });
        } else if (type === `${TRANSCRIPTION}.completed`) {
          for (const known of [phrases, drafts]) known.delete(item);
          channel.words({ phrase, text: transcript, isFinal: true });
        }
      },
    };
  },
};
