import { z } from "zod";
import { encodeMulaw } from "#audio";
import { type Context, LINE_RATE_HZ } from "#core";
import { socketUrl } from "../speech/socket-pool.ts";
import { type RecognitionService, termsOf } from "./service.ts";

const message = z.looseObject({ type: z.string() });
const results = z.object({
  start: z.number(),
  duration: z.number(),
  is_final: z.boolean().default(false),
  from_finalize: z.boolean().default(false),
  channel: z.object({
    alternatives: z.array(
      z.object({
        transcript: z.string(),
        confidence: z.number(),
        words: z.array(z.object({ confidence: z.number() })).default([]),
      }),
    ),
  }),
});
type Alternative = z.infer<typeof results>["channel"]["alternatives"][number];

/** `Finalize` gets no answer when little audio is left. A phrase ends in silence, so a result this near its end is all. */
const TAIL_SECONDS = 0.15;
/** Deepgram rounds its times. */
const ROUNDING_SECONDS = 0.02;
const OPENING_SECONDS = 0.02;

export const deepgram: RecognitionService = {
  name: "Deepgram",
  start({ url: base, model, language }, context, channel) {
    const takesKeyterms = model.startsWith("nova-3");
    // Number words are understood only in English, and a card number has to be noticed in any language.
    const settingsFor = (now: Context) => ({
      keyterms: termsOf(now),
      features: { numerals: now.expected.kind === "digits" || !language.startsWith("en") },
    });
    let settings = settingsFor(context);
    const url = socketUrl(base, "/v1/listen", {
      model,
      language,
      encoding: "mulaw",
      sample_rate: String(LINE_RATE_HZ),
      interim_results: "true",
      endpointing: "false",
      punctuate: "true",
      numerals: String(settings.features.numerals),
      // Otherwise Deepgram may keep callers' audio to train on.
      mip_opt_out: "true",
    });
    // Older models take `keywords`, in which a colon sets a weight.
    for (const term of settings.keyterms)
      url.searchParams.append(takesKeyterms ? "keyterm" : "keywords", takesKeyterms ? term : term.replaceAll(":", " "));
    const isConfigurable = takesKeyterms && !/^api\.\w+\.deepgram\.com$/.test(url.hostname);

    // `KeepAlive` may not hold a connection that has had no audio at all.
    channel.send(encodeMulaw(new Float32Array(OPENING_SECONDS * LINE_RATE_HZ)));
    let sentSeconds = OPENING_SECONDS;
    let finalSeconds = 0;
    /** The phrase that results are coming for, its final pieces, and where it and later ones end. */
    let phrase = 0;
    let pieces: Alternative[] = [];
    const ends: number[] = [];

    function report(isFinal: boolean, interim: Alternative[] = []): void {
      const all = [...pieces, ...interim].filter(({ transcript }) => transcript);
      const whole = all.reduce((sum, { confidence }) => sum + confidence / all.length, 0);
      const least = Math.min(whole, ...all.flatMap(({ words }) => words.map(({ confidence }) => confidence)));
      const words = { phrase, text: all.map(({ transcript }) => transcript).join(" "), isFinal };
      if (isFinal) {
        phrase++;
        pieces = [];
        finalSeconds = Math.max(finalSeconds, ends.shift() ?? 0);
      }
      channel.words({ ...words, confidence: { whole, least } });
    }

    function endCoveredPhrases(): void {
      while (finalSeconds >= (ends[0] ?? Infinity) - TAIL_SECONDS) report(true);
    }

    return {
      url,
      scheme: "Token",
      keepAlive: { type: "KeepAlive" },
      audio(samples) {
        sentSeconds += samples.length / LINE_RATE_HZ;
        channel.send(encodeMulaw(samples));
      },
      flush() {
        ends.push(sentSeconds);
        channel.send({ type: "Finalize" });
        endCoveredPhrases();
      },
      steer(now) {
        const wanted = settingsFor(now);
        if (!isConfigurable || JSON.stringify(wanted) === JSON.stringify(settings)) return;
        settings = wanted;
        channel.send({ type: "Configure", ...settings });
      },
      receive(data) {
        // An `Error` only refuses a `Configure`. What is fatal closes the connection.
        if (message.parse(data).type !== "Results") return;
        const { start, duration, is_final, from_finalize, channel: heard } = results.parse(data);
        if (start + duration <= finalSeconds + ROUNDING_SECONDS) return;
        const best = heard.alternatives.slice(0, 1);
        if (is_final) {
          pieces.push(...best);
          finalSeconds = start + duration;
        }
        report(from_finalize && ends.length > 0, is_final ? [] : best);
        endCoveredPhrases();
      },
    };
  },
};
