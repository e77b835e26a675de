import { concat } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS, type SpeakOptions, type SpeechChunk, type Synthesizer } from "#core";
import { HEAVY_WORKERS, type Inference, type RemoteOf } from "#inference";
import { passagesOf } from "#language";
import { airSound } from "./air.ts";
import { excerptOf } from "./chunks.ts";
import { CUE_SOUNDS, type CueSound } from "./cues.ts";
import { SAMPLES_PER_FRAME } from "./frames.ts";
import { amplify, fade, leadingSilence } from "./loudness.ts";
import { type Phrase, phrasesOf, type Reading } from "./phrases.ts";
import type * as Engine from "./piper-engine.ts";
import { dictationStretch, type Prosody, prosodyOf } from "./prosody.ts";
import { GAIN_DB, VOICES } from "./voices.ts";

/** Stands in for the rest of a phrase, after its next word, so that the melody does not close. */
const UNWRITTEN = "it over there,";

/** With this much audio still to play, a phrase need not start with small chunks. */
const AMPLE_MS = 500;

/** Where a part stands in its utterance. */
interface Place {
  startMs: number;
  /** What is said before it and after it in the same breath, by other utterances. */
  lead: Reading[];
  sequel: Reading[];
}

class PiperVoice implements Synthesizer {
  readonly #engine: RemoteOf<typeof Engine>;
  readonly #gainDb: number;

  constructor(engine: RemoteOf<typeof Engine>, gainDb: number) {
    this.#engine = engine;
    this.#gainDb = gainDb;
  }

  async *speak(text: string, options: SpeakOptions): AsyncGenerator<SpeechChunk> {
    const parts = passagesOf(text, options.before).flatMap(({ cue, manner, words }) =>
      [...(cue ? CUE_SOUNDS[cue] : []), ...phrasesOf(words)].map((part) => ({ part, prosody: prosodyOf(manner) })),
    );
    const read = (other?: string) => (other ? passagesOf(other).flatMap(({ words }) => words) : []);
    const lead = read(options.lead);
    const sequel = options.runsOn ? read(`${options.runsOn} ${UNWRITTEN}`) : [];
    let sampleCount = 0;
    for (const [index, { part, prosody }] of parts.entries()) {
      const place = {
        startMs: sampleCount / SAMPLES_PER_MS,
        lead: index === 0 ? lead : [],
        sequel: index === parts.length - 1 ? sequel : [],
      };
      for await (const chunk of this.#sound(part, prosody, place, options)) {
        sampleCount += chunk.samples.length;
        yield chunk;
      }
    }
  }

  async *#sound(
    part: Phrase | CueSound,
    prosody: Prosody,
    place: Place,
    options: SpeakOptions,
  ): AsyncGenerator<SpeechChunk> {
    const { lead, sequel } = place;
    const urgency = () => ({ withinMs: options.withinMs(), signal: options.signal });
    const delivery = { lineRateHz: LINE_RATE_HZ, isAwaited: options.withinMs() < AMPLE_MS };
    if ("air" in part) {
      yield { samples: concat([airSound(part.air), new Float32Array(part.pauseMs * SAMPLES_PER_MS)]), words: [] };
    } else if ("voiced" in part) {
      const { voiced, pauseMs } = part;
      const pitch = prosody.pitch * part.pitch;
      const sound = { ...voiced, ...delivery, pitch, pauseMs, lengthMs: voiced.lengthMs * pitch };
      const begun = await this.#engine.run("beginSound", sound, urgency());
      if (begun) yield* this.#render(begun, { readings: [], pauseMs }, prosody.gainDb + part.gainDb, place, urgency);
    } else {
      const { pitch, speed, pauses, gainDb } = prosody;
      const pauseMs = sequel.length > 0 ? 0 : (part.pauseMs * pauses) / speed;
      const script = {
        readings: [...lead, ...part.readings, ...sequel].map(({ spoken }) => ({
          spoken,
          stretch: dictationStretch(spoken),
        })),
        said: { from: lead.length, to: lead.length + part.readings.length },
        stretch: pitch / speed,
      };
      const begun = await this.#engine.run("beginScript", { ...script, ...delivery, pitch, pauseMs }, urgency());
      if (begun) yield* this.#render(begun, { ...part, pauseMs }, gainDb, place, urgency);
    }
  }

  async *#render(
    { plan, first }: Engine.Begun,
    { readings, pauseMs }: Phrase,
    gainDb: number,
    { startMs, lead }: Place,
    urgency: () => { withinMs: number; signal: AbortSignal },
  ): AsyncGenerator<SpeechChunk> {
    const frameMs = (1000 * SAMPLES_PER_FRAME) / plan.playRateHz;
    let rendered = first;
    for (const [index, chunk] of plan.chunks.entries()) {
      if (index > 0) rendered = await this.#engine.run("render", excerptOf(plan, chunk, rendered.carry), urgency());
      let samples = amplify(rendered.samples, this.#gainDb + gainDb);
      if (index === plan.chunks.length - 1) {
        fade(samples, "end");
        // The voice's own closing silence varies, so it is cut or extended to the length of the pause.
        const missing = (plan.spans.at(-1)?.to ?? 0) + Math.round(pauseMs / frameMs) - chunk.to;
        samples = concat([samples, new Float32Array(Math.max(0, Math.ceil(missing * frameMs * SAMPLES_PER_MS)))]);
      }
      if (index > 0) {
        yield { samples, words: [] };
        continue;
      }
      // Within a phrase, silence is part of a consonant.
      const silence = lead.length === 0 ? leadingSilence(samples) : 0;
      fade(samples, "start");
      const atMs = (frame: number) =>
        Math.round(startMs + Math.max(0, (frame - chunk.from) * frameMs - silence / SAMPLES_PER_MS));
      const words = plan.spans.flatMap((span, i) => {
        const textEnd = readings[i]?.textEnd;
        return textEnd === undefined ? [] : { textEnd, startMs: atMs(span.from), endMs: atMs(span.to) };
      });
      yield { samples: samples.subarray(silence), words };
    }
  }
}

export async function loadVoice(inference: Inference, name: string): Promise<Synthesizer> {
  const voice = VOICES.find((known) => known === name);
  if (!voice) throw new Error(`There is no voice called "${name}". Choose one of ${VOICES.join(", ")}.`);
  const files = await inference.files(`piper-${voice}`);
  const pool = { name: "voice", maxWorkers: HEAVY_WORKERS, hangMs: 10_000 };
  const piper = new PiperVoice(
    await inference.load<typeof Engine>("#built/voice/piper-engine", files, pool),
    GAIN_DB[voice],
  );
  // The reading rules run in this process, and are slow the first time.
  for await (const _ of piper.speak("At 9.", { withinMs: () => 0, signal: new AbortController().signal }));
  return piper;
}
